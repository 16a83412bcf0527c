-- The cross shot.
local Rig = require("rig")
local equal = Rig.equal

local CENTRE = vec(500, 400)

test("two beams cross at the player and reach every edge at once", function(t)
	local player = Rig.sandbox(t)
	for _, pos in { vec(20, 400), vec(1004, 400), vec(500, 20), vec(500, 748) } do
		Rig.add("red", pos)
	end
	local bystander = Rig.add("red", vec(600, 500))
	Rig.fire(t, player, CENTRE)
	equal(game.count(), 1)
	assert(bystander.alive)
end)

test("a beam is 8 px wide, and touching edges do not overlap", function(t)
	for _, across in { vec(1, 0), vec(-1, 0), vec(0, 1), vec(0, -1) } do
		local player = Rig.sandbox(t)
		local along = CENTRE + vec(across.y, across.x) * 200
		local touching = Rig.add("red", along + across * 24)
		local overlapping = Rig.add("red", along + across * 23.75)
		Rig.fire(t, player, CENTRE)
		assert(touching.alive)
		assert(not overlapping.alive)
	end
end)

test("a beam passes through every box in its way", function(t)
	local player = Rig.sandbox(t)
	for x = 600, 900, 100 do
		Rig.add("red", vec(x, 400))
	end
	Rig.fire(t, player, CENTRE)
	equal(game.count(), 0)
end)

test("a box under both beams is hit once", function(t)
	local player = Rig.sandbox(t)
	local bicho = Rig.add("skull", CENTRE)
	bicho.max_health, bicho.health = 5, 5
	Rig.fire(t, player, CENTRE)
	equal(bicho.health, 4)
end)

test("a beam ends at the first solid tile", function(t)
	local player, wall = Rig.one_wall(t)
	local before, behind = Rig.add("red", wall - vec(100, 0)), Rig.add("red", wall + vec(100, 0))
	Rig.fire(t, player, wall - vec(200, 0))
	assert(not before.alive)
	assert(behind.alive)
end)

test("reloading takes half a second", function(t)
	for wait, fires in { [29] = false, [30] = true } do
		local player = Rig.sandbox(t)
		Rig.miss(t, player)
		t:step(wait - 1)
		local bicho = Rig.add("red", Rig.lane(1))
		Rig.fire(t, player, Rig.post(1))
		-- A press while reloading is dropped, not put off.
		t:step(10)
		equal(not bicho.alive, fires)
	end
end)

test("holding the key does not repeat", function(t)
	local player = Rig.sandbox(t)
	local first = Rig.add("red", Rig.lane(1))
	player.pos = Rig.post(1)
	t:hold(player, "fire")
	t:step()
	local second = Rig.add("red", Rig.lane(1))
	t:step(120)
	assert(not first.alive)
	assert(second.alive)
end)

test("all the shots of a tick are judged against the same state", function(t)
	local one, two = Rig.start(t, "base:coop_01", { players = 2 })
	Rig.put({ game.bichos()[1] }, Rig.lane(1))
	Rig.aim(t, one, Rig.post(1))
	Rig.fire(t, two, Rig.post(1))
	-- Neither missed.
	equal(one.lives, 3)
	equal(two.lives, 3)
end)

test("two players can kill each other", function(t)
	local one, two = Rig.start(t, "base:ffa_1", { players = 2 })
	t:step(400)
	Rig.remove(game.bichos())
	Rig.aim(t, one, vec(300, 400))
	Rig.fire(t, two, vec(700, 400))
	assert(not one.alive and not two.alive)
end)
