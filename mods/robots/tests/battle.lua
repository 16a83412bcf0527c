local Stage = require("robots:stage")

test("an attack switches both robots to a battle, with its own menu and music", function(t)
	local a, b, bystander = Stage.start(t, { "razor", "dynamo", "bulwark" })
	b.pos = Stage.FIELD
	Stage.attack(t, a, b)
	for _, player in { a, b } do
		assert(t:menu(player).id == "battle" and t:music(player) == "robots:music_battle" and not player.can_move)
	end
	assert(t:menu(bystander) == nil and t:music(bystander) == "robots:music_scrapyard" and bystander.can_move)
end)

test("a swing attacks the nearest robot in reach", function(t)
	local a, b = Stage.start(t, { "razor", "razor" })
	b.pos = Stage.dummy("robots:scrapper", 9).pos - vec(20, 0)
	Stage.swing(t, a, b)
	assert(a.data.status.foe == b)
end)

test("the attacker lands an opening blow", function(t)
	local a, b = Stage.duel(t)
	assert(a.health == a.max_health and b.health < b.max_health)
end)

test("a battle is head to head: a third robot cannot join it", function(t)
	local a, b, third = Stage.start(t, { "razor", "razor", "razor" })
	b.pos = Stage.FIELD
	Stage.attack(t, a, b)
	Stage.swing(t, third, a)
	game.spawn("robots:stalker", { pos = b.pos, props = { speed = 0 } })
	t:step(5)
	assert(game.count("robots:battle") == 1 and third.data.battle == nil)
end)

test("nobody acts until both have chosen, and then the faster robot goes first", function(t)
	local slow, fast = Stage.duel(t, { "bulwark", "razor" })
	slow.health, fast.health = 1, 1
	t:choose(slow, Stage.skill("strike"))
	t:step(120)
	assert(fast.alive)
	t:choose(fast, Stage.skill("strike"))
	t:step(60)
	assert(fast.alive and not slow.alive)
end)

test("a guard goes first, softens a blow, gains energy and cannot be repeated at once", function(t)
	local a, b = Stage.duel(t, { "bulwark", "razor" })
	a.data.energy = 0
	Stage.turn(t, a, "guard", b, "strike")
	assert(a.max_health - a.health <= 3 and a.data.energy == 2)
	assert(not Stage.offers(t, a, Stage.skill("guard")))
	Stage.turn(t, a, "strike", b, "strike")
	assert(Stage.offers(t, a, Stage.skill("guard")))
end)

test("the winner gains experience, and goes back to roaming and its music", function(t)
	local a, b = Stage.duel(t)
	Stage.finish(t, a, b)
	assert(a.score == 45 and b.score == 0)
	assert(a.can_move and t:menu(a) == nil and t:music(a) == "robots:music_scrapyard")
end)

test("the winner's new rank brings a skill and a stronger hull", function(t)
	local a, b = Stage.duel(t)
	local hull = a.max_health
	assert(Stage.entry(t, a, Stage.skill("weld")) == nil)
	Stage.finish(t, a, b)
	Stage.open(t, a, "skills")
	assert(a.data.rank == 2 and a.max_health > hull and Stage.offers(t, a, Stage.skill("weld")))
end)

test("a foe of lower rank is worth less", function(t)
	local a, b = Stage.duel(t)
	a.data.rank = 5
	Stage.finish(t, a, b)
	assert(a.score == 9)
end)

test("the winner sometimes takes one of the loser's items", function(t)
	local a, b = Stage.start(t, { "bulwark", "bulwark" })
	local thefts = 0
	for _ = 1, 20 do
		a.data.items, b.data.items = {}, { Stage.item("bomb"), Stage.item("bomb") }
		a.health, b.health, b.pos = a.max_health, 1, Stage.FIELD
		Stage.swing(t, a, b)
		assert(not b.alive and #a.data.items <= 1 and #a.data.items + #b.data.items == 2)
		thefts += #a.data.items
		t:step(5 * 60)
	end
	assert(thefts > 0 and thefts < 20)
end)

test("the loser returns to its safe zone, whole and with its rank", function(t)
	local a, b = Stage.duel(t)
	b.data.rank = 3
	Stage.finish(t, a, b)
	assert(not b.alive)
	t:step(3 * 60 + Stage.UPKEEP)
	assert(b.alive and b.pos == b.data.pad.pos and b.data.rank == 3 and b.health == 109)
	assert(b.can_move and t:menu(b) == nil and t:music(b) == "robots:music_scrapyard")
end)

test("a robot is rebuilt with the look of its class", function(t)
	local player = Stage.start(t, { "razor" })
	player:kill()
	t:step(3 * 60 + Stage.UPKEEP)
	assert(player.alive and player.avatar == "robots:razor" and player.health == 66)
end)

test("an escape ends the battle with no winner, and both are protected for a while", function(t)
	local a, b = Stage.duel(t)
	a.data.items = { Stage.item("smoke") }
	t:choose(a, "items")
	t:step(1)
	t:choose(a, Stage.item("smoke"))
	t:choose(b, Stage.skill("strike"))
	t:step(1)
	Stage.swing(t, b, a)
	assert(game.count("robots:battle") == 0 and a.score == 0 and b.score == 0)
	t:step(4 * 60)
	Stage.attack(t, b, a)
end)

test("an idle player holds up one turn for 8 s, and the later ones for 2 s", function(t)
	local a, idle = Stage.duel(t)
	for _, seconds in { 8, 2, 2 } do
		local hull = a.health
		t:choose(a, Stage.skill("strike"))
		local waited = Stage.wait(t, 9, function()
			return t:menu(idle) == nil
		end)
		assert(math.abs(waited - seconds) < 0.1)
		t:step(73)
		assert(a.health < hull, "the idle robot strikes")
	end
end)

test("a long battle overheats, so that it ends", function(t)
	local a, b = Stage.duel(t)
	for _ = 1, 14 do
		a.health, b.health = a.max_health, b.max_health
		Stage.turn(t, a, "strike", b, "strike")
	end
	assert(b.max_health - b.health >= 18)
end)

test("leaving in a battle loses it", function(t)
	local a, b = Stage.duel(t)
	t:leave(b)
	t:step(10 * 60)
	assert(a.score == 45 and a.can_move and game.count("robots:battle") == 0)
end)
