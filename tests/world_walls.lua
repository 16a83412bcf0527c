-- The second world: glass, doors, bricks, kegs, cannons and the Bastion.
local Rig = require("rig")
local Trial = require("trial")
local equal = Rig.equal

local function cell(column, row)
	return vec(column + 0.5, row + 0.5) * 48
end

local function start(t, number, options)
	t:start(Trial.level(number), options)
	return table.unpack(game.players())
end

Trial.test_world(test, 11)

test("glass stops a player but not a beam, and stone stops both", function(t)
	local player = start(t, 11)
	Rig.put(game.bichos(), cell(25, 14))
	local behind_glass, behind_stone = Rig.add("red", cell(3, 2)), Rig.add("red", cell(3, 4))
	Rig.fire(t, player, cell(10, 2))
	assert(not behind_glass.alive and not game.is_free(cell(8, 2), 1))
	t:step(Rig.RELOAD)
	Rig.fire(t, player, cell(10, 4))
	assert(behind_stone.alive)
end)

test("a switch swaps the shut and the open doors of its colour, and spends no hit", function(t)
	local player = start(t, 14)
	Rig.fire(t, player, cell(12, 8))
	equal(game.tile(cell(3, 3)), "base:door_amber_open")
	equal(game.tile(cell(24, 3)), "base:door_amber")
	equal(game.tile(cell(24, 4)), "base:door_lime")
	equal(t:hud(player, "hits").value, 1)
	equal(player.lives, 3)
end)

test("friends who shoot a switch together throw it once", function(t)
	local first, second = start(t, 14, { players = 2 })
	Rig.aim(t, first, cell(12, 8))
	Rig.fire(t, second, cell(17, 10))
	equal(game.tile(cell(3, 3)), "base:door_amber_open")
end)

test("a door that shuts shoves a player aside", function(t)
	local shooter, friend = start(t, 13, { players = 2 })
	friend.pos = cell(18, 10)
	Rig.fire(t, shooter, cell(2, 13))
	equal(game.tile(cell(18, 10)), "base:door_amber")
	assert(game.is_free(friend.pos, friend.size.x))
end)

test("a timed switch counts down, and then shuts its doors", function(t)
	local player = start(t, 18)
	local switch = game.bichos("switch")[1]
	Rig.fire(t, player, cell(5, 5))
	t:step(switch.props.seconds * 60 - 30)
	equal(switch.label, "1")
	equal(game.tile(cell(21, 3)), "base:door_lime_open")
	t:step(60)
	equal(game.tile(cell(21, 3)), "base:door_lime")
end)

test("a shot breaks one brick on each arm, and a mason with seconds rebuilds it", function(t)
	local player = start(t, 20, { props = { lives = 99 } })
	game.bichos("boss")[1]:destroy(true)
	Rig.add("red", cell(25, 12))
	Rig.fire(t, player, cell(2, 4))
	assert(game.tile(cell(5, 4)) == nil and game.tile(cell(6, 4)) == "base:brickwork")
	t:step(16 * 60)
	equal(game.tile(cell(5, 4)), "base:brickwork")
end)

test("a keg burns for a moment, then takes the bichos and hurts the players in its ring", function(t)
	local player = Rig.start(t, "base:coop_01")
	Rig.add("keg", vec(500, 300))
	local near, far = Rig.add("red", vec(560, 360)), Rig.add("red", vec(700, 500))
	Rig.fire(t, player, vec(420, 300))
	t:step(30)
	assert(near.alive and player.lives == 3)
	t:step(30)
	assert(not near.alive and far.alive and player.lives == 2)
end)

test("a cannon can be hurt only while it is open", function(t)
	local player = Rig.start(t, "base:coop_01")
	local cannon = Rig.add("cannon", Rig.lane(1))
	Rig.fire(t, player, Rig.post(1))
	equal(cannon.health, cannon.max_health)
	t:step(cannon.props.wait * 60)
	Rig.fire(t, player, Rig.post(1))
	equal(cannon.health, cannon.max_health - 1)
end)

test("wreckers break out of their cells", function(t)
	start(t, 19, { props = { lives = 99 } })
	local bricks = game.count("breakable")
	t:step(10 * 60)
	assert(game.count("breakable") < bricks)
end)

test("the help marks a spot that can be reached, where glass shuts off better ones", function(t)
	local player = start(t, 16, { props = { help_after = 1 } })
	for _ = 1, 2 do
		player:kill()
		for _, button in { "retry", "help" } do
			assert(t:button(player, button))
			t:step(2)
		end
	end
	assert(game.route(game.bichos("help_mark")[1].pos, player.pos))
end)

test("in a plain arena the Bastion has three defences, and leaves none behind", function(t)
	local props = { lives = 20, free_misses = true }
	start(t, 1, { players = 0, bots = 1, skill = "expert", props = props })
	Rig.remove(game.bichos())
	Rig.add("bastion", vec(512, 300))
	local seen = {}
	local outcome = Trial.play(t, 180, function()
		for _, part in game.bichos("bastion_part") do
			seen[part.type] = true
		end
	end)
	equal(outcome, "won")
	assert(seen["base:bastion_plate"] and seen["base:bastion_brick"] and seen["base:charge_mark"])
	equal(game.count("bastion_part"), 0)
end)

for _, number in { 12, 14, 16, 18 } do
	test(`each winning shot of level {number} is open for a quarter of a second, every 20 s`, function(t)
		local open, wait = Trial.puzzle(t, number, 7)
		assert(open >= 0.25 and wait <= 20, `open for {open} s, after a wait of {wait} s`)
	end)
end
