--!strict
-- An explosion: it digs a crater, and hurts and throws whatever is near.
local CRATER_SHARE = 0.6
local RIM = 7
-- The share of the damage that is left at the edge, and the share that its owner takes.
local EDGE_SHARE, OWN_SHARE = 0.3, 0.5
-- In px/s for each point of damage.
local PUSH = 2.5

local Blast = {}

-- Clears a disc of ground, and chars the rim of a large one.
local function dig(pos: vector, radius: number)
	if radius > 3 * RIM then
		game.set_tiles(pos, "scorch:cinder", radius + RIM, "ground")
	end
	game.set_tiles(pos, nil, radius, "ground")
end

function Blast.explode(shot: Bicho)
	local pos, radius = shot.pos, shot.props.radius
	dig(pos, radius * CRATER_SHARE)
	for _, target in game.near(pos, radius) do
		if target.alive and target.shootable then
			local away = target.pos - pos
			local gap = math.clamp(vector.magnitude(away) - (target.size.x + shot.size.x) / 2, 0, radius)
			local damage = shot.props.damage * math.lerp(1, EDGE_SHARE, gap / radius)
			local share = if target == shot.owner then OWN_SHARE else 1
			local hurt = target:damage(math.round(damage * share), shot.owner, shot)
			if hurt and target.alive and target:is("player") then
				target:impulse(game.heading(game.angle(away)) * damage * PUSH)
			end
		end
	end
end

return Blast
