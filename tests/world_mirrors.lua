-- The third world: mirrors, the bichos that use them, and their queen.
local Rig = require("rig")
local Trial = require("trial")
local equal = Rig.equal

local function cell(column, row)
	return vec(column + 0.5, row + 0.5) * 48
end

-- The longest run of ticks, in the next 20 s, on which a shot from a spot hits all of these.
local function longest_opening(spot, bichos)
	local longest, run = 0, 0
	for tick = 0, 20 * 60, 3 do
		local hits, all = game.would_hit(game.players()[1], spot, tick / 60), true
		for _, bicho in bichos do
			all = all and table.find(hits, bicho) ~= nil
		end
		run = if all then run + 3 else 0
		longest = math.max(longest, run - 3)
	end
	return longest
end

test("a mirror tile turns a beam into a sealed room", function(t)
	t:start("base:coop_21")
	local red = game.bichos("red")[1]
	Rig.fire(t, game.players()[1], cell(8, 7))
	assert(not red.alive)
end)

test("a swivel bends a shot, and then makes a quarter turn", function(t)
	local player = Rig.sandbox(t, 1)
	Rig.add("mirror_swivel", vec(500, 300))
	local left, right = Rig.add("red", vec(200, 300)), Rig.add("red", vec(800, 300))
	Rig.fire(t, player, vec(500, 600))
	assert(not left.alive and right.alive)
	t:step(120)
	Rig.fire(t, player, vec(500, 600))
	assert(not right.alive)
end)

test("friends who shoot a swivel together turn it once", function(t)
	local first, second = Rig.sandbox(t, 2)
	local swivel = Rig.add("mirror_swivel", vec(500, 300))
	Rig.aim(t, first, vec(500, 600))
	Rig.fire(t, second, vec(800, 300))
	t:step(30)
	equal(swivel.angle, 90)
end)

test("a crab parries the nearest player, but not their friend, and takes its mirror with it", function(t)
	local near, far = Rig.sandbox(t, 2)
	near.pos, far.pos = vec(500, 450), vec(100, 300)
	local crab = Rig.add("mirror_crab", vec(500, 300))
	Rig.fire(t, near, near.pos)
	assert(crab.alive)
	Rig.fire(t, far, far.pos)
	assert(not crab.alive)
	equal(#game.bichos(), 0)
end)

test("a lamp's bolt turns at mirrors, passes glass, and costs a life", function(t)
	t:start("base:coop_23")
	local player = game.players()[1]
	player.pos = cell(9, 5)
	Rig.await(t, 6 * 60, function()
		return player.lives == 2
	end)
end)

test("a wave comes when the one before it is gone", function(t)
	t:start("base:coop_21")
	for _, count in { 4, 6, 6 } do
		equal(game.outcome(), "running")
		equal(game.count("bicho"), count)
		Rig.remove(game.bichos())
		t:step()
	end
	equal(game.outcome(), "won")
end)

test("in any open arena the queen has three defences, and leaves none behind", function(t)
	local player = Rig.sandbox(t, 1)
	local queen, seen = Rig.add("mirror_queen", vec(100, 100)), {}
	while queen.alive and game.tick < 90 * 60 do
		t:step(90)
		for _, bicho in game.bichos() do
			seen[bicho.type] = true
		end
		Rig.fire(t, player, queen.pos)
	end
	assert(not queen.alive)
	assert(seen["base:mirror_shard"] and seen["base:mirror_swivel"] and seen["base:mirror_image"])
	equal(#game.bichos(), game.count("mirror_bolt"))
end)

test("each marked path of the long way round opens for a quarter of a second within 20 s", function(t)
	t:start("base:coop_22")
	assert(longest_opening(cell(2, 2), game.bichos("red")) >= 15)
	assert(longest_opening(cell(25, 4), game.bichos("blue")) >= 15)
end)

test("each bicho by a rail is open for a quarter of a second within 20 s", function(t)
	t:start("base:coop_26")
	for _, bicho in game.bichos("bicho") do
		local longest = 0
		for _, post in { cell(2, 3), cell(24, 3), cell(3, 7), cell(23, 7) } do
			longest = math.max(longest, longest_opening(post, { bicho }))
		end
		assert(longest >= 15, `{bicho.pos} is open for {longest} ticks`)
	end
end)

Trial.test_world(test, 21)
