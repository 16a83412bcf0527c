-- Level 10: freezing skulls, and destroying them with gold's charge.
local Rig = require("rig")
local equal = Rig.equal

-- The level without its king, with the goal's own wait for gold.
local function start(t, players)
	local props = { gold_seconds = 10, beat_seconds = 0 }
	local player, friend = Rig.start(t, "base:coop_10", { players = players, props = props })
	Rig.remove(game.bichos("boss"))
	return player, friend
end

-- Freezes every skull, each in a lane of its own, and has the first player take the gold.
local function start_charged(t, players)
	local player, friend = start(t, players)
	local skulls = game.bichos("skull")
	Rig.shoot(t, player, skulls)
	for index, skull in skulls do
		skull.pos = Rig.lane(index + 1)
	end
	Rig.put(game.bichos("gold"), Rig.ASIDE)
	t:step(Rig.RELOAD)
	Rig.shoot(t, player, game.bichos("gold"))
	t:step(Rig.RELOAD)
	return player, skulls, friend
end

local function ticks_until_gold(t)
	return Rig.await(t, 700, function()
		return game.count("gold") > 0
	end)
end

test("level 10: a normal shot freezes a skull for good, and costs no life", function(t)
	local player = start(t)
	local skull = game.bichos("skull")[1]
	skull.pos, skull.vel = Rig.lane(1), vec(60, 60)
	Rig.fire(t, player, Rig.post(1))
	local place = skull.pos
	t:step(1800)
	Rig.remove(game.bichos("gold"))
	Rig.fire(t, player, Rig.post(1))
	equal(skull.pos, place)
	equal(skull.sprite, "base:skull_frozen")
	equal(player.lives, 3)
end)

test("level 10: touching a skull costs a life, frozen or not", function(t)
	local player = start(t)
	Rig.shoot(t, player, { game.bichos("skull")[1] })
	player.pos = Rig.lane(1)
	t:step()
	equal(player.lives, 2)
	player.pos = Rig.ASIDE
	t:step(125)
	equal(player.lives, 1)
end)

test("level 10: one gold appears once all are frozen", function(t)
	local player = start(t)
	for _, skull in game.bichos("skull") do
		t:step(60)
		equal(game.count("gold"), 0)
		Rig.shoot(t, player, { skull })
	end
	equal(game.count("gold"), 1)
	t:step(1500)
	equal(game.count("gold"), 1)
end)

test("level 10: gold charges the shooter's next shot, which destroys a skull", function(t)
	local player, skulls = start_charged(t)
	assert(t:hud(player, "charge"))
	Rig.fire(t, player, Rig.post(2))
	assert(not skulls[1].alive)
	equal(t:hud(player, "charge"), nil)
	t:step(Rig.RELOAD)
	Rig.fire(t, player, Rig.post(3))
	assert(skulls[2].alive)
end)

test("level 10: the shot that takes the gold is not charged yet", function(t)
	local player = start(t)
	local skull = game.bichos("skull")[1]
	Rig.shoot(t, player, { Rig.add("gold", Rig.ASIDE), skull })
	assert(skull.alive and t:hud(player, "charge"))
end)

test("level 10: the charge is the shooter's alone", function(t)
	local _, skulls, friend = start_charged(t, 2)
	Rig.fire(t, friend, Rig.post(2))
	assert(skulls[1].alive)
end)

test("level 10: gold appears again 10 s after each use, a miss too", function(t)
	local player = start_charged(t)
	for _, spot in { Rig.post(2), Rig.NOWHERE } do
		t:step(900)
		equal(game.count("gold"), 0)
		Rig.fire(t, player, spot)
		equal(ticks_until_gold(t), 600)
		Rig.shoot(t, player, game.bichos("gold"))
	end
end)

test("level 10: gold that replaces a wasted charge scores nothing", function(t)
	local player = start_charged(t)
	local function spend_and_take_gold(spot)
		Rig.fire(t, player, spot)
		ticks_until_gold(t)
		Rig.shoot(t, player, game.bichos("gold"))
		t:step(Rig.RELOAD)
	end
	equal(player.score, 1)
	spend_and_take_gold(Rig.NOWHERE)
	equal(player.score, 1)
	spend_and_take_gold(Rig.post(2))
	equal(player.score, 2)
end)

test("level 10: gold returns when its holder leaves or dies", function(t)
	local player = start_charged(t, 2)
	t:leave(player)
	assert(ticks_until_gold(t) >= 599)
	player = start_charged(t, 2)
	player:kill()
	assert(ticks_until_gold(t) >= 599)
end)

test("level 10: skulls frozen on one cross fall to one charge, which wins", function(t)
	local player, skulls = start_charged(t)
	equal(game.outcome(), "running")
	Rig.shoot(t, player, skulls)
	equal(game.outcome(), "won")
end)

test("level 10: more skulls on a cross rate higher, gold helps, and no first shot wins", function(t)
	t:start("base:coop_10")
	local skulls, gold = game.bichos("skull"), Rig.add("gold", Rig.ASIDE)
	local one, all = game.rate_shot({ skulls[1] }), game.rate_shot(game.bichos())
	assert(0 < one and one < all and all < 1)
	assert(game.rate_shot({ gold }) > 0)
	equal(game.rate_shot({}), 0)
end)
