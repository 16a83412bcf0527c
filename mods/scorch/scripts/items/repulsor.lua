--!strict
-- Throws back the rivals and shots nearby. Those shots become the player's own.
local RANGE = 190
local PUSH = 260

local Repulsor = {}

function Repulsor.use(player: Player): boolean
	for _, other in game.near(player.pos, RANGE) do
		local away = game.heading(game.angle(other.pos - player.pos))
		if other:is("shot") then
			local shot = other :: Bicho
			shot.vel = away * math.max(vector.magnitude(shot.vel), PUSH)
			shot.owner = player
		elseif other:is("player") and other ~= player then
			other:impulse(away * PUSH)
		end
	end
	game.effect("scorch:repulse", player)
	return true
end

return Repulsor
