-- The arena and the player.
local Rig = require("rig")
local equal = Rig.equal

test("the arena is 1024 by 768", function(t)
	for number = 1, 10 do
		t:start(string.format("base:coop_%02d", number))
		equal(game.size, vec(1024, 768))
	end
end)

test("a player is a 32 px square of their chosen colour", function(t)
	t:start("base:coop_01", { colors = { "green" } })
	local player = game.players()[1]
	equal(player.size, vec(32, 32))
	equal(player.color, "green")
end)

local function walk(t, player, from, keys, ticks)
	player.pos = from
	for _, key in keys do
		t:hold(player, key)
	end
	t:step(ticks)
	for _, key in keys do
		t:release(player, key)
	end
	t:step(5)
	return player.pos
end

test("a player moves at 240 px/s on each axis, and stops with the key", function(t)
	local player, centre = Rig.sandbox(t), vec(500, 400)
	equal(walk(t, player, centre, { "left" }, 60), vec(260, 400))
	equal(walk(t, player, centre, { "right" }, 60), vec(740, 400))
	equal(walk(t, player, centre, { "up" }, 60), vec(500, 160))
	equal(walk(t, player, centre, { "down" }, 60), vec(500, 640))
	equal(walk(t, player, centre, { "right", "up" }, 60), vec(740, 160))
end)

test("a player stops at the edges", function(t)
	local player = Rig.sandbox(t)
	equal(walk(t, player, vec(101, 103), { "left", "up" }, 60), vec(16, 16))
	equal(walk(t, player, vec(901, 703), { "right", "down" }, 60), vec(1008, 752))
end)

test("a player stops at a wall", function(t)
	local player, wall = Rig.one_wall(t)
	equal(walk(t, player, wall - vec(101, 0), { "right" }, 60), wall - vec(game.tile_size / 2 + 16, 0))
end)

test("a player passes through players and ordinary bichos", function(t)
	local player, friend = Rig.start(t, "base:coop_01", { players = 2 })
	friend.pos = vec(300, 400)
	Rig.put(game.bichos(), vec(380, 400))
	equal(walk(t, player, vec(200, 400), { "right" }, 60), vec(440, 400))
	equal(friend.pos, vec(300, 400))
	equal(game.bichos()[1].pos, vec(380, 400))
	equal(player.lives, 3)
end)

test("what a player owned does not pass to the next one in their seat", function(t)
	t:start("base:lobby")
	local first = game.players()[1]
	local bicho = game.spawn("base:red", { owner = first })
	t:leave(first)
	t:step(1)
	t:join()
	equal(bicho.owner, nil)
end)
