--!strict
-- The Moon: a ball of ground about a core that nothing digs.
local RADIUS, MANTLE, CORE = 170, 100, 48
local SEAS = 9
local LOW_ORBIT, HIGH_ORBIT = 270, 430

local Moon = {}

function Moon.build()
	local centre = game.size / 2
	game.set_tiles(centre, "scorch:regolith", RADIUS)
	for index = 1, SEAS do
		local pos = centre + game.heading(360 * (index + math.random() * 0.7) / SEAS) * math.random(MANTLE, RADIUS)
		game.set_tiles(pos, "scorch:mare", math.random(14, 32), "ground")
	end
	game.set_tiles(centre, "scorch:mantle", MANTLE)
	game.set_tiles(centre, "scorch:bedrock", CORE)
end

-- Everything starts on a circular orbit, clockwise, and clear of any dirt that has been thrown up there.
function Moon.place(): Plain?
	local angle, height = math.random(360), math.random(LOW_ORBIT, HIGH_ORBIT)
	local pos = game.size / 2 + game.heading(angle) * height
	if not game.is_free(pos, 40) then
		return nil
	end
	local speed = math.sqrt(vector.magnitude(game.gravity(pos)) * height)
	return { pos = pos, vel = game.heading(angle + 90) * speed, aim = (angle + 90) % 360 }
end

return Moon
