-- The fifth world: darkness, gravity and the last boss.
local Rig = require("rig")
local Trial = require("trial")
local equal = Rig.equal

-- A dark arena with no walls, whose only target is out of every lane.
local function empty_night(t, players)
	t:start("base:coop_46", { players = players, props = { max_hits = 0, spare_others = false, beat_seconds = 0 } })
	Rig.remove(game.bichos())
	Rig.add("star_bug", Rig.ASIDE)
	return table.unpack(game.players())
end

local function miss(t, player)
	Rig.fire(t, player, vec(60, 660))
	t:step(Rig.RELOAD)
end

Trial.test_world(test, 41)

for _, number in { 42, 44, 48 } do
	test(`the winning shot of level {number} stays open 0.25 s, and still comes round minutes later`, function(t)
		t:start(`base:coop_{number}`, { props = { lives = 99 } })
		for _ = 1, 4 do
			assert(#game.openings({ open = 0.25, to = 20, limit = 1 }) > 0, `none after tick {game.tick}`)
			t:step(60 * 60)
		end
	end)
end

test("level 46 has a pair to take clear of the owls", function(t)
	t:start("base:coop_46")
	assert(#game.openings({ open = 0.25, to = 20, at_least = 1 / 3, limit = 1 }) > 0)
end)

test("a player is told only of what is lit, and a shot lights its cross for a moment", function(t)
	local player = empty_night(t)
	local beside, away = Rig.add("red", vec(900, 600)), Rig.add("red", vec(900, 300))
	player.pos = vec(60, 660)
	t:step()
	assert(not player:sees(beside))
	miss(t, player)
	assert(player:sees(beside) and not player:sees(away))
	t:step(120)
	assert(not player:sees(beside))
	equal(game.count("flare"), 0)
end)

test("a miss spends a flare, costs a life when there is none, and flares come back", function(t)
	local player = empty_night(t)
	for _ = 1, 3 do
		miss(t, player)
	end
	equal(player.lives, 3)
	miss(t, player)
	equal(player.lives, 2)
	t:step(300)
	miss(t, player)
	equal(player.lives, 2)
end)

test("a shot's light turns at mirrors", function(t)
	t:start("base:coop_48")
	Rig.fire(t, game.players()[1], vec(300, 580))
	assert(#game.near(vec(980, 250), 70, "flare") > 0)
end)

test("a shade hunts in the dark, is turned to stone by one hit, and broken by the next", function(t)
	local player = empty_night(t)
	player.pos = Rig.post(1)
	local shade = Rig.add("shade", Rig.lane(1))
	t:step(120)
	assert(shade.pos.y > Rig.lane(1).y)
	Rig.fire(t, player, Rig.post(1))
	local stopped = shade.pos
	t:step(Rig.RELOAD)
	equal(shade.pos, stopped)
	Rig.fire(t, player, Rig.post(1))
	assert(not shade.alive)
end)

test("a lantern holds a shade until it burns out", function(t)
	local player = empty_night(t)
	Rig.add("lantern", Rig.lane(1))
	local shade = Rig.add("shade", Rig.lane(3))
	Rig.fire(t, player, Rig.post(1))
	t:step(8 * 60)
	equal(shade.pos, Rig.lane(3))
	t:step(3 * 60)
	assert(shade.pos ~= Rig.lane(3))
end)

test("a moon rock breaks twice, and its pebbles die", function(t)
	local player = empty_night(t)
	Rig.add("moon_rock", Rig.lane(1))
	for _, step in
		{ { "moon_rock", "moon_chunk", 2 }, { "moon_chunk", "moon_pebble", 4 }, { "moon_pebble", "hazard", 0 } }
	do
		t:step(Rig.RELOAD)
		Rig.shoot(t, player, game.bichos(step[1]))
		equal(game.count(step[2]), step[3])
	end
end)

test("the vigil is lost with the last cottage", function(t)
	t:start("base:coop_47", { props = { lives = 99 } })
	equal(Trial.play(t, 90), "lost")
	equal(game.count("cottage"), 0)
end)

test("each fallen form of the last boss gives a life, and only all four seals at once end it", function(t)
	t:start("base:coop_50", { props = { protection_seconds = 60 } })
	local player, boss = game.players()[1], game.bichos("boss")[1]
	game.emit("hazard_touched", boss, player)
	local lives = player.lives
	for _ = 1, 3 do
		t:step(130)
		boss:damage(11)
		Rig.remove(game.bichos("eclipse_moon"))
		Rig.fire(t, player, boss.pos)
	end
	equal(player.lives, lives + 3)
	t:step(240)
	local seals = game.bichos("eclipse_seal")
	Rig.fire(t, player, seals[1].pos)
	t:step(Rig.RELOAD)
	assert(boss.alive and seals[1].alive)
	player.pos = boss.pos
	Rig.await(t, 9 * 60, function()
		return #game.would_hit(player, player.pos, 0) == 4 and #game.would_hit(player, player.pos, 0.25) == 4
	end)
	Rig.fire(t, player, boss.pos)
	t:step()
	equal(game.outcome(), "won")
	equal(game.count("eclipse_part"), 0)
end)

test("the last boss can be beaten in a plain arena", function(t)
	t:start("base:coop_01", { players = 0, bots = 1, skill = "expert", props = { lives = 20 } })
	Rig.remove(game.bichos())
	Rig.add("eclipse", vec(512, 200))
	equal(Trial.play(t, 180), "won")
end)
