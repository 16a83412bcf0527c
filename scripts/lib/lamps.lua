--!strict
-- Light that shots make, and what it falls on.
local Lamps = {}

-- In px: the gap between the flares along a beam, and the reach of the brightest lamp.
local FLARE_GAP, FARTHEST = 110, 400
local ARMS = { vec(1, 0), vec(-1, 0), vec(0, 1), vec(0, -1) }
-- A lamp that is dimmer than this only shows itself.
local GLIMMER = 60

-- Leaves flares along the cross through a point, as far as the first walls.
function Lamps.light_cross(centre: vector)
	local reach = math.max(game.size.x, game.size.y)
	game.spawn("base:flare", { pos = centre })
	for _, arm in ARMS do
		local stop = game.raycast(centre, vector.clamp(centre + arm * reach, vector.zero, game.size))
		for distance = FLARE_GAP, vector.magnitude(stop - centre) - 1, FLARE_GAP do
			game.spawn("base:flare", { pos = centre + arm * distance })
		end
	end
end

function Lamps.is_burning(lamp: Entity): boolean
	return lamp.light > GLIMMER
end

-- Whether a flare or a lantern shines on a point. A player's own lamp is too weak to count.
function Lamps.is_lit(pos: vector): boolean
	for _, lamp in game.near(pos, FARTHEST, "lamp") do
		if Lamps.is_burning(lamp) and vector.magnitude(lamp.pos - pos) < lamp.light then
			local _, blocked = game.raycast(lamp.pos, pos)
			if not blocked then
				return true
			end
		end
	end
	return false
end

return Lamps
