local Field = require("field")

local function capture(t, red)
	local ours, theirs = Field.flags()
	Field.touch(t, red, theirs)
	Field.touch(t, red, ours)
end

test("an enemy who touches a flag carries it, and its own team cannot move it", function(t)
	local red, blue = Field.open(t, 2)
	local _, flag = Field.flags()
	Field.touch(t, blue, flag)
	assert(not flag.parent)
	Field.touch(t, red, flag)
	local offset = flag.pos - red.pos
	t:hold(red, "up")
	for _ = 1, 30 do
		t:step(1)
		assert(flag.parent == red and flag.pos - red.pos == offset)
	end
end)

test("no flag is taken during the countdown", function(t)
	t:start("ctf:level_1", { players = 2 })
	local _, flag = Field.flags()
	Field.touch(t, game.players()[1], flag)
	assert(not flag.parent)
end)

test("bringing their flag to ours scores and sends it home, and three captures win", function(t)
	local red = Field.open(t, 2)
	local _, flag = Field.flags()
	local home = flag.pos
	for captures = 1, 3 do
		assert(game.outcome() == "running")
		capture(t, red)
		assert(Field.points(t) == `Red {captures} : 0 Blue` and red.score == 5 * captures)
		assert(flag.pos == home and not flag.parent)
	end
	assert(t:winner() == "red")
end)

test("there is no capture while our own flag is away", function(t)
	local red, blue = Field.open(t, 2)
	local ours, theirs = Field.flags()
	Field.touch(t, blue, ours)
	capture(t, red)
	assert(theirs.parent == red and Field.points(t) == "Red 0 : 0 Blue")
end)

test("a carrier who dies drops the flag, and it goes home after 15 s", function(t)
	local red = Field.open(t, 2)
	local _, flag = Field.flags()
	local home = flag.pos
	Field.touch(t, red, flag)
	red.pos = vec(600, 200)
	t:step(1)
	red:kill()
	t:step(900)
	assert(not flag.parent and vector.magnitude(flag.pos - vec(600, 200)) < 20)
	t:step(1)
	assert(flag.pos == home)
end)

test("a dropped flag is picked up by an enemy, and sent home by its own team", function(t)
	local red, blue, second = Field.open(t, 3)
	local _, flag = Field.flags()
	local home = flag.pos
	Field.touch(t, red, flag)
	red.pos = vec(600, 200)
	t:step(1)
	t:leave(red)
	t:step(1)
	Field.touch(t, second, flag)
	t:step(1000)
	assert(flag.parent == second)
	second:kill()
	t:step(1)
	Field.touch(t, blue, flag)
	assert(flag.pos == home)
end)

test("players respawn at home, however often they die", function(t)
	local _, blue = Field.open(t, 2)
	for _ = 1, 10 do
		blue:kill()
		t:step(120)
		assert(blue.alive and blue.pos.x > 850 and game.outcome() == "running")
	end
end)

test("when the clock runs out the leader wins, and equal points draw", function(t)
	Field.open(t, 2, nil, { round_seconds = 5 })
	t:step(120)
	assert(game.outcome() == "draw")
	capture(t, (Field.open(t, 2, nil, { round_seconds = 5 })))
	t:step(120)
	assert(t:winner() == "red")
end)

test("a team alone scores nothing, and the flags go home when an opponent arrives", function(t)
	local red = Field.open(t, 1)
	capture(t, red)
	assert(Field.points(t) == "Red 0 : 0 Blue")
	Field.touch(t, red, (select(2, Field.flags())))
	t:join()
	local _, flag = Field.flags()
	assert(not flag.parent and flag:zone() == "blue_base" and game.count("flag") == 2)
end)
