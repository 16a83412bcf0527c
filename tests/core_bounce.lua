-- How bichos fly.
local Rig = require("rig")
local equal = Rig.equal

local function fly(t, pos, vel, ticks)
	Rig.sandbox(t)
	local bicho = game.spawn("red", { pos = pos, vel = vel })
	t:step(ticks)
	return bicho
end

test("a bicho flies straight at constant speed", function(t)
	local bicho = fly(t, vec(100, 600), vec(123, -91), 120)
	equal(bicho.pos, vec(346, 418))
	equal(bicho.vel, vec(123, -91))
end)

test("at an edge the overshoot is mirrored back, and only that axis turns", function(t)
	-- Each starts 1 px from its edge, and moves 4 px toward it and 1 px along it.
	for _, case in
		{
			{ pos = vec(21, 300), vel = vec(-240, 60), then_pos = vec(23, 301), then_vel = vec(240, 60) },
			{ pos = vec(1003, 300), vel = vec(240, 60), then_pos = vec(1001, 301), then_vel = vec(-240, 60) },
			{ pos = vec(300, 21), vel = vec(60, -240), then_pos = vec(301, 23), then_vel = vec(60, 240) },
			{ pos = vec(300, 747), vel = vec(60, 240), then_pos = vec(301, 745), then_vel = vec(60, -240) },
		}
	do
		local bicho = fly(t, case.pos, case.vel, 1)
		equal(bicho.pos, case.then_pos)
		equal(bicho.vel, case.then_vel)
	end
end)

test("a corner turns both axes", function(t)
	local bicho = fly(t, vec(21, 22), vec(-240, -240), 1)
	equal(bicho.pos, vec(23, 22))
	equal(bicho.vel, vec(240, 240))
end)

test("multiples of 123 px/s across and 91 px/s down repeat every 16 s", function(t)
	for _, vel in { vec(123, 91), vec(-246, 91), vec(369, -182) } do
		local bicho = fly(t, vec(333, 222), vel, 16 * 60)
		equal(bicho.pos, vec(333, 222))
		equal(bicho.vel, vel)
	end
end)

test("a bicho leaves a splat where it dies", function(t)
	local player = Rig.sandbox(t)
	Rig.shoot(t, player, { Rig.add("red", Rig.ASIDE) })
	assert(table.find(t:seen(), "base:pop"))
end)
