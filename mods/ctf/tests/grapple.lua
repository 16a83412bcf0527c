local Field = require("field")

-- From here there is a wall 200 px down, and nothing within range to the right.
local SPOT = vec(352, 56)
local DOWN, RIGHT = 90, 0

local function throw(t, player, aim)
	player.pos, player.aim = SPOT, aim
	t:press(player, "grapple")
	t:step(1)
	return game.bichos("ctf:hook")[1]
end

test("a hook flies for 0.3 s, then reels its owner to the wall", function(t)
	local red = Field.open(t, 2)
	local hook = throw(t, red, DOWN)
	t:step(16)
	assert(red.pos == SPOT and hook.pos.y > 200)
	t:step(6)
	assert(red.pos.y > 90 and math.abs(hook.pos.y - 256) < 2)
	t:step(20)
	assert(red.pos == vec(352, 240) and not hook.alive)
end)

test("a hook that reaches no wall pulls nobody", function(t)
	local red = Field.open(t, 2)
	local hook = throw(t, red, RIGHT)
	t:step(60)
	assert(red.pos == SPOT and not hook.alive)
end)

test("the hook reloads in 2.5 s", function(t)
	local red = Field.open(t, 2)
	throw(t, red, RIGHT)
	assert(t:hud(red, "hook").countdown == game.tick + 150)
	t:step(148)
	assert(not throw(t, red, RIGHT))
	t:step(1)
	assert(not t:hud(red, "hook").countdown and throw(t, red, RIGHT))
end)

test("no hook is thrown during the countdown", function(t)
	t:start("ctf:level_1", { players = 2 })
	assert(not throw(t, game.players()[1], DOWN))
end)

test("the flag stays on a carrier who is being pulled", function(t)
	local red = Field.open(t, 2)
	local _, flag = Field.flags()
	Field.touch(t, red, flag)
	local offset = flag.pos - red.pos
	throw(t, red, DOWN)
	for _ = 1, 45 do
		t:step(1)
		assert(flag.pos - red.pos == offset)
	end
	assert(red.pos.y == 240)
end)

test("a hook and its pull end with their owner", function(t)
	local red, blue = Field.open(t, 4, nil, { respawn_seconds = 0.1 })
	local hook = throw(t, red, DOWN)
	red:kill()
	t:step(7)
	local home = red.pos
	t:step(60)
	assert(not hook.alive and red.pos == home)

	hook = throw(t, blue, DOWN)
	t:leave(blue)
	t:step(1)
	assert(not hook.alive)
end)
