-- Hits, volleys and failing.
local Rig = require("rig")
local equal = Rig.equal

-- Two players share level 3, the second firing `ticks` after the first.
local function share(t, ticks, second_takes_the_rest)
	local first, second = Rig.start(t, "base:coop_03", { players = 2 })
	Rig.shoot(t, first, { game.bichos()[1] })
	t:step(ticks - 1)
	Rig.shoot(t, second, if second_takes_the_rest then game.bichos() else { game.bichos()[1] })
	return first, second
end

test("a shot within 0.3 s of a hit joins it, so friends can share a puzzle", function(t)
	for _, ticks in { 1, Rig.VOLLEY } do
		local first = share(t, ticks, true)
		equal(game.outcome(), "won")
		t:step(60)
		equal(first.lives, 4)
	end
end)

test("a later shot is too late", function(t)
	local first = share(t, Rig.VOLLEY + 1, true)
	equal(game.outcome(), "running")
	equal(first.lives, 2)
end)

test("a failed volley costs its first shooter a life when it ends, and nobody else", function(t)
	local first, second = share(t, 10, false)
	t:step(Rig.VOLLEY - 11)
	equal(first.lives, 3)
	t:step()
	equal(first.lives, 2)
	t:step(200)
	equal(first.lives, 2)
	equal(second.lives, 3)
end)

test("hits are counted for the whole team", function(t)
	local one, two = Rig.start(t, "base:coop_05", { players = 2 })
	equal(t:hud(two, "hits").value, 2)
	Rig.shoot(t, one, { game.bichos()[1] })
	equal(t:hud(two, "hits").value, 1)
	t:step(60)
	Rig.shoot(t, two, { game.bichos()[1] })
	t:step(Rig.VOLLEY)
	equal(one.lives, 3)
	equal(two.lives, 2)
end)

test("a volley counts as one hit, and a miss as none", function(t)
	local one, two, three = Rig.start(t, "base:coop_05", { players = 3 })
	Rig.miss(t, three)
	t:step(60)
	Rig.shoot(t, one, { game.bichos()[1] })
	Rig.shoot(t, two, { game.bichos()[1] })
	t:step(60)
	equal(t:hud(one, "hits").value, 1)
end)

test("after a fail nobody can fire, and within 2 s the level restarts with all its bichos", function(t)
	t:start("base:coop_03")
	local count, first_place = game.count(), game.bichos()[1].pos
	local first, second = share(t, 5, false)
	t:step(Rig.VOLLEY - 5)
	local newcomer = t:join()
	t:step(Rig.RELOAD)
	for _, player in { first, second, newcomer } do
		Rig.shoot(t, player, game.bichos())
		equal(game.count(), count - 2)
	end
	assert(t:hud(second, "failure"))
	Rig.await(t, 120 - Rig.RELOAD - 3, function()
		equal(game.outcome(), "running")
		return game.count() == count
	end)
	equal(game.bichos()[1].pos, first_place)
	equal(t:hud(second, "failure"), nil)
	equal(t:hud(second, "hits").value, 1)
	Rig.shoot(t, newcomer, game.bichos())
	equal(game.outcome(), "won")
end)

test("a fail that takes a player's last life leaves the level running while anyone has one", function(t)
	local first, second = Rig.start(t, "base:coop_03", { players = 2 })
	first.lives = 1
	Rig.shoot(t, first, { game.bichos()[1] })
	t:step(300)
	equal(game.outcome(), "running")
	assert(not first.alive)
	assert(second.alive and second.can_fire)
end)

test("a fail that takes the last life of all loses the level", function(t)
	local player = Rig.start(t, "base:coop_03")
	player.lives = 1
	Rig.shoot(t, player, { game.bichos()[1] })
	t:step(Rig.VOLLEY)
	equal(game.outcome(), "lost")
	Rig.next_level(t)
	assert(player.can_fire)
	equal(player.lives, 3)
end)

test("a shot that hits a skull and fails costs one life", function(t)
	local player = Rig.start(t, "base:coop_03")
	Rig.shoot(t, player, { Rig.add("skull", Rig.ASIDE) })
	t:step(Rig.VOLLEY)
	assert(not player.can_fire)
	equal(player.lives, 2)
end)

test("the level restarts even if the first shooter has left", function(t)
	local first, second = Rig.start(t, "base:coop_03", { players = 2 })
	local count = game.count()
	Rig.shoot(t, first, { game.bichos()[1] })
	t:leave(first)
	t:step(Rig.VOLLEY + 120)
	equal(game.count(), count)
	equal(second.lives, 3)
end)
