-- World 4: the bichos with minds, and their ten levels.
local Rig = require("rig")
local Trial = require("trial")
local equal = Rig.equal

local SPOT, LIVES = vec(500, 300), 3
local IN_ROW, IN_COLUMN, OFF_LINE = vec(150, 300), vec(500, 650), vec(150, 650)

-- An open arena with one bicho at SPOT, and another out of the way so that the level goes on.
local function meet(t, type, from)
	local player = Rig.start(t, "base:coop_01", { props = { free_misses = true } })
	player.pos = from
	local bicho = Rig.add(type, SPOT)
	t:step()
	return player, bicho
end

local function await_any(t, type)
	Rig.await(t, 600, function()
		return game.count(type) > 0
	end)
end

local function ticks_until_hurt(t, player)
	return Rig.await(t, 600, function()
		return player.lives < LIVES
	end)
end

for type, case in { beetle_row = { IN_COLUMN, IN_ROW }, beetle_column = { IN_ROW, IN_COLUMN } } do
	test(`the shell of a {type} stops one beam, lets the other in, and goes with it`, function(t)
		local player, beetle = meet(t, type, OFF_LINE)
		Rig.fire(t, player, case[1])
		assert(beetle.alive)
		t:step(Rig.RELOAD)
		Rig.fire(t, player, case[2])
		assert(not beetle.alive)
		equal(game.count("shell_plate"), 0)
	end)
end

test("a turning shell glows before it lets the other beam in", function(t)
	local player, beetle = meet(t, "beetle_turning", IN_COLUMN)
	t:step(150)
	assert(game.bichos("shell_plate")[1].tint)
	equal(#game.would_hit(player), 0)
	t:step(35)
	equal(game.would_hit(player)[1], beetle)
end)

test("a flea leaps off a player's row, and can be hit while it pants", function(t)
	local player, flea = meet(t, "flea", IN_ROW)
	t:step(15)
	equal(#game.would_hit(player), 0)
	player.pos = vec(IN_ROW.x, flea.pos.y)
	t:step(45)
	Rig.fire(t, player, player.pos)
	assert(not flea.alive)
end)

test("a tireless flea is never out of breath", function(t)
	local player, flea = meet(t, "flea_tireless", IN_ROW)
	for _ = 1, 4 do
		t:step(20)
		equal(#game.would_hit(player), 0)
		player.pos = vec(50, flea.pos.y)
	end
end)

for type, warning in { stalker = "aim_mark", spitter = "aim_mark", lancer = "lance_warning" } do
	test(`a {type} warns for over half a second, then hurts a player who stays`, function(t)
		local player = meet(t, type, IN_ROW)
		await_any(t, warning)
		assert(ticks_until_hurt(t, player) > 30)
	end)

	test(`a {type} misses a player who steps aside`, function(t)
		local player = meet(t, type, IN_ROW)
		await_any(t, warning)
		player.pos += vec(0, 80)
		t:step(110)
		equal(player.lives, LIVES)
	end)

	test(`a {type} takes its warning along when it dies`, function(t)
		local _, bicho = meet(t, type, IN_ROW)
		await_any(t, warning)
		bicho:destroy()
		equal(game.count("warning"), 0)
	end)
end

test("a lancer takes three hits, and scores on the last", function(t)
	local player, lancer = meet(t, "lancer", OFF_LINE)
	for _ = 1, 3 do
		assert(lancer.alive and player.score == 0)
		t:step(Rig.RELOAD)
		Rig.fire(t, player, IN_ROW)
	end
	assert(not lancer.alive and player.score == 4)
end)

test("an amoeba splits in two, and then in four", function(t)
	local player = meet(t, "amoeba", OFF_LINE)
	for _, stage in { { "amoeba", "amoeba_half", 2 }, { "amoeba_half", "amoeba_bit", 4 } } do
		t:step(Rig.RELOAD)
		Rig.shoot(t, player, game.bichos(stage[1]))
		equal(game.count(stage[2]), stage[3])
	end
end)

test("burrows wait until nothing else is left, and warn before they hatch", function(t)
	t:start("base:coop_31")
	t:step(120)
	equal(game.count("flea"), 1)
	Rig.remove(game.bichos("flea"))
	t:step(60)
	assert(game.count("flea") == 0 and game.count("hatch_mark") == 2)
	t:step(20)
	equal(game.count("flea"), 2)
end)

test("the Overmind turns its shell against the beam that hit it", function(t)
	local player, boss = meet(t, "overmind", OFF_LINE)
	for _, spot in { IN_ROW, IN_COLUMN } do
		local health = boss.health
		for _ = 1, 2 do
			Rig.fire(t, player, spot)
			t:step(Rig.RELOAD)
			boss.pos, boss.vel = SPOT, vec(0, 0)
		end
		equal(boss.health, health - 1)
	end
end)

test("the Overmind has three phases in an Endless arena, and leaves nothing behind", function(t)
	t:start("base:endless", { players = 0, bots = 1, skill = "expert", props = { lives = 99 } })
	local boss, looks = game.spawn("overmind", { pos = SPOT }), {}
	Rig.await(t, 180 * 60, function()
		if boss.alive and boss.sprite then
			looks[boss.sprite] = true
		end
		return not boss.alive
	end)
	assert(looks["base:overmind_2"] and looks["base:overmind_3"])
	for _, plate in game.bichos("shell_plate") do
		assert(plate.parent)
	end
end)

Trial.test_world(test, 31)

-- Fires in the next opening that takes every target, at its start or a quarter of a second later.
local function take_opening(t, late)
	local opening = assert(game.openings({ from = 0.6, to = 20, limit = 1 })[1], "no opening within 20 s")
	t:step(opening.first + late - 1 - game.tick)
	Rig.fire(t, game.players()[1], opening.pos)
end

for number, hits in { [32] = 1, [34] = 3, [38] = 1 } do
	test(`level {number}: each winning shot is open for a quarter second, and comes within 20 s`, function(t)
		for _, wait in { 0, 13, 29, 50 } do
			for _, late in { 0, 15 } do
				t:start(`base:coop_{number}`, { props = { beat_seconds = 0 } })
				t:step(wait * 60)
				for _ = 1, hits do
					take_opening(t, late)
				end
				t:step(Rig.RELOAD)
				equal(game.outcome(), "won")
			end
		end
	end)
end

test("level 36: each flea crosses a mirror's line for a quarter second, every 20 s", function(t)
	t:start("base:coop_36")
	local player, posts = game.players()[1], { vec(168, 240), vec(168, 450), vec(1176, 450) }
	local open, last = {}, {}
	while game.tick < 60 * 60 do
		t:step(5)
		local now = {}
		for _, post in posts do
			for _, flea in game.would_hit(player, post) do
				now[flea] = (open[flea] or 0) + 1
				last[flea] = if now[flea] >= 4 then game.tick else last[flea]
			end
		end
		open = now
		for _, flea in game.bichos() do
			assert(game.tick - (last[flea] or 0) <= 20 * 60)
		end
	end
end)
