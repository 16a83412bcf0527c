--!strict
-- Free space: when the field has been shot to bits, another giant drifts in.
local CHECK_SECONDS = 10
local CROWDED = 16
local CLEARANCE = 160

local Space = {}

function Space.on_start(level: Level)
	level:after(CHECK_SECONDS, "replenish")
end

function Space.replenish(level: Level)
	level:after(CHECK_SECONDS, "replenish")
	local pos = game.random_place(CLEARANCE)
	local wanted = game.count("scorch:asteroid_giant") == 0 and game.count("asteroid") < CROWDED
	if wanted and #game.near(pos, CLEARANCE, "player") == 0 then
		game.effect(
			"scorch:repulse",
			game.spawn("scorch:asteroid_giant", { pos = pos, vel = game.random_heading() * 12 })
		)
	end
end

return Space
