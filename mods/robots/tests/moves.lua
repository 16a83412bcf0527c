local Moves = require("robots:moves")
local Stage = require("robots:stage")

-- A battle in which the first player has all the skills of a class.
local function veteran(t, class)
	local a, b = Stage.start(t, { class, "bulwark" })
	a.data.rank, b.pos, b.max_health = 5, Stage.FIELD, 1000
	Stage.attack(t, a, b)
	b.health = 1000
	return a, b
end

test("the skill menu depends on the context", function(t)
	local a, b = Stage.start(t, { "razor", "razor" })
	a.data.rank, b.pos = 2, Stage.FIELD
	Stage.open(t, a, "skills")
	assert(Stage.offers(t, a, Stage.skill("sprint")) and not Stage.offers(t, a, Stage.skill("twin_cut")))
	t:choose(a, nil)
	Stage.attack(t, a, b)
	assert(Stage.offers(t, a, Stage.skill("twin_cut")) and not Stage.offers(t, a, Stage.skill("sprint")))
end)

test("the item menu depends on the context", function(t)
	local a, b = Stage.start(t, { "razor", "razor" })
	local bomb, beacon, kit = Stage.item("bomb"), Stage.item("beacon"), Stage.item("repair_kit")
	a.data.items, b.pos = { bomb, beacon, kit }, Stage.FIELD
	Stage.open(t, a, "items")
	assert(Stage.offers(t, a, kit) and Stage.offers(t, a, beacon) and not Stage.offers(t, a, bomb))
	t:choose(a, nil)
	Stage.attack(t, a, b)
	t:choose(a, "items")
	t:step(1)
	assert(Stage.offers(t, a, kit) and Stage.offers(t, a, bomb) and not Stage.offers(t, a, beacon))
	t:choose(a, nil)
	t:step(1)
	assert(t:menu(a).id == "battle")
end)

test("a full pack is one of the engine's translucent, scrolling menus, with a line for each kind", function(t)
	local player = Stage.start(t, { "razor" })
	local kinds = game.data_files("robot_item_")
	player.data.items = table.move(kinds, 1, #kinds, #kinds + 1, table.clone(kinds))
	Stage.open(t, player, "items")
	assert(#t:menu(player).items == #kinds + 1 and Stage.entry(t, player, Stage.item("bomb")).label == "Bomb × 2")
end)

test("an item does what its RON file says, and is used up", function(t)
	local player = Stage.start(t, { "razor" })
	local kit = Stage.item("repair_kit")
	player.pos, player.health = Stage.FIELD, 1
	Stage.use(t, player, "items", kit)
	assert(player.health == 1 + player.max_health * game.read(kit).effects[1].amount and #player.data.items == 0)
end)

test("a skill costs the energy in its RON file, and cannot be used without it", function(t)
	local a, b = Stage.duel(t)
	a.data.energy = game.read(Stage.skill("slam")).cost
	Stage.turn(t, a, "slam", b, "strike")
	assert(a.data.energy == 0 and not Stage.offers(t, a, Stage.skill("slam")))
end)

test("every skill and item has its texts, and works in each context that it names", function(t)
	for _, prefix in { "robot_skill_", "robot_item_" } do
		for _, id in game.data_files(prefix) do
			local move = game.read(id)
			assert(move.title and move.about and move.icon and #move.contexts > 0, id)
			for _, context in move.contexts do
				local a, b = (if context == "battle" then Stage.duel else Stage.start)(t, { "dynamo", "bulwark" })
				t:seen()
				Moves.use(a, id, b)
				assert(table.find(t:seen(), move.on_user or move.on_foe), id)
			end
		end
	end
end)

test("a piercing blow ignores a guard", function(t)
	local a, b = veteran(t, "razor")
	Stage.turn(t, a, "lance", b, "guard")
	assert(1000 - b.health >= 28)
end)

test("a burn hurts for its turns, and a guard keeps it off", function(t)
	local a, b = veteran(t, "dynamo")
	Stage.turn(t, a, "ignite", b, "guard")
	assert(b.data.status.burn == 0)
	Stage.turn(t, a, "ignite", b, "strike")
	local hull = b.health
	Stage.turn(t, a, "guard", b, "strike")
	assert(b.health == hull - 7 and b.data.status.burn == 1)
end)

test("a stunned robot loses its next move", function(t)
	local a, b = veteran(t, "dynamo")
	Stage.turn(t, a, "short_circuit", b, "slam")
	assert(a.health == a.max_health and b.data.status.stun == 0)
end)

test("spikes return a blow, and can win the battle", function(t)
	local a, b = veteran(t, "bulwark")
	b.health = 1
	Stage.turn(t, a, "spikes", b, "strike")
	assert(not b.alive and a.score > 0)
end)

test("haste and a cloak wear off", function(t)
	local razor, dynamo = Stage.start(t, { "razor", "dynamo" })
	razor.data.rank, dynamo.data.rank, dynamo.pos = 2, 2, Stage.FIELD
	Stage.use(t, razor, "skills", Stage.skill("sprint"))
	Stage.use(t, dynamo, "skills", Stage.skill("cloak"))
	t:step(Stage.UPKEEP)
	assert(razor.speed == 375 and not dynamo.shootable)
	t:step(10 * 60)
	assert(razor.speed == 250 and dynamo.shootable)
end)

test("a beacon leads home, and plating outlasts a defeat", function(t)
	local player = Stage.start(t, { "razor" })
	player.pos, player.data.items = Stage.FIELD, { Stage.item("beacon"), Stage.item("plating") }
	Stage.use(t, player, "items", Stage.item("beacon"))
	assert(player.pos == player.data.pad.pos)
	Stage.use(t, player, "items", Stage.item("plating"))
	player:kill()
	t:step(4 * 60)
	assert(player.alive and player.max_health == 74)
end)
