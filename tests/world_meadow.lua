-- The first world: practice, the Bone King, and what bots of each skill make of it.
local Rig = require("rig")
local Trial = require("trial")
local equal = Rig.equal

Trial.test_world(test, 1)

test("a normal bot is clearly slower than an expert, and loses more lives", function(t)
	local ticks, lives = {}, {}
	for _, skill in { "normal", "expert" } do
		ticks[skill], lives[skill] = 0, 0
		for seed = 1, 10 do
			t:start("base:coop_02", { players = 0, bots = 1, skill = skill, seed = seed })
			Trial.play(t, 120)
			ticks[skill] += game.tick
			lives[skill] += game.players()[1].lives
		end
	end
	assert(ticks.normal > 1.5 * ticks.expert and lives.normal < lives.expert)
end)

test("a bot does not shoot a new bicho within 150 ms", function(t)
	t:start("base:coop_01", { players = 0, bots = 1, skill = "expert" })
	Rig.remove(game.bichos())
	Rig.add("red", Rig.ASIDE).shootable = false
	t:step(120)
	local bicho = Rig.add("red", game.players()[1].pos - vec(0, 200))
	assert(Rig.await(t, 120, function()
		return not bicho.alive
	end) > 9)
end)

test("practice costs no life, earns nothing, and leads to the first level", function(t)
	t:start("base:practice")
	local player = game.players()[1]
	Rig.miss(t, player)
	Rig.add("skull", player.pos)
	t:step(Rig.RELOAD)
	equal(player.lives, 3)
	while game.outcome() == "running" do
		Rig.shoot(t, player, game.bichos("bicho"))
		t:step(90)
	end
	Rig.next_level(t)
	equal(game.level, "base:coop_01")
	equal(player.lives, 3)
	equal(player.score, 0)
end)

test("practice can be skipped", function(t)
	t:start("base:practice")
	assert(t:button(game.players()[1], "skip"))
	Rig.next_level(t)
	equal(game.level, "base:coop_01")
end)

test("a bot finishes practice", function(t)
	t:start("base:practice", { players = 0, bots = 1 })
	Trial.play(t, 120)
	equal(game.outcome(), "won")
end)

local function start_king(t)
	local player = Rig.start(t, "base:coop_10", { props = { protection_seconds = 60 } })
	t:step()
	return player, game.bichos("boss")[1]
end

local function freeze_skulls(t, player)
	Rig.shoot(t, player, game.bichos("skull"))
	Rig.put(game.bichos("skull"), Rig.ASIDE)
	Rig.remove(game.bichos("gold"))
	t:step(100)
end

local function strike(t, player, king)
	Rig.put(game.bichos("gold"), Rig.ASIDE)
	Rig.shoot(t, player, { king })
	Rig.put(game.bichos(), Rig.ASIDE)
	t:step(Rig.RELOAD)
end

test("the Bone King takes no harm while a skull flies", function(t)
	local player, king = start_king(t)
	strike(t, player, king)
	equal(king.health, king.max_health)
	freeze_skulls(t, player)
	strike(t, player, king)
	equal(king.health, king.max_health - 1)
end)

test("the Bone King raises skulls with a new phase, and they fall with him", function(t)
	local player, king = start_king(t)
	freeze_skulls(t, player)
	local skulls = game.count("skull")
	king.health = 1 + king.max_health / 3
	strike(t, player, king)
	equal(game.count("skull"), skulls + 3)
	freeze_skulls(t, player)
	king.health = 1
	strike(t, player, king)
	equal(game.outcome(), "won")
end)

test("a bot beats the Bone King in a plain arena", function(t)
	t:start("base:coop_01", { players = 0, bots = 1, skill = "expert", props = { free_misses = true } })
	Rig.remove(game.bichos())
	Rig.add("bone_king", vec(512, 200))
	Trial.play(t, 120)
	equal(game.outcome(), "won")
	equal(game.count(), 0)
end)
