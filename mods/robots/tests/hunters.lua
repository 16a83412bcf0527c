local Stage = require("robots:stage")

test("a world keeps any number of hunters", function(t)
	for _, count in { 0, 1, 200 } do
		Stage.start(t, { "razor" }, { hunters = count })
		assert(game.count("hunter") == count)
	end
	game.bichos("hunter")[1]:destroy()
	t:step(61)
	assert(game.count("hunter") == 200)
end)

test("a hunter searches the world", function(t)
	Stage.start(t, { "razor" })
	local hunter, visited, rooms = game.spawn("robots:stalker", { pos = Stage.FIELD }), {}, 0
	for _ = 1, 90 do
		t:step(60)
		local room = `{hunter.pos.x // 400} {hunter.pos.y // 400}`
		rooms += if visited[room] then 0 else 1
		visited[room] = true
	end
	assert(rooms >= 8)
end)

test("a hunter chases a player that it sees, and destroys them", function(t)
	local player = Stage.start(t, { "razor" })
	player.pos, player.health, player.data.idle = Stage.FIELD, 20, true
	local hunter = game.spawn("robots:crusher", { pos = Stage.FIELD - vec(0, 250) })
	Stage.wait(t, 4, function()
		return player.data.battle
	end)
	Stage.wait(t, 15, function()
		return not player.alive
	end)
	assert(hunter.data.rank == 2)
end)

test("a hunter spares a player far below its rank", function(t)
	local player = Stage.start(t, { "razor" })
	player.pos = Stage.dummy("robots:stalker", 4).pos
	t:step(120)
	assert(player.data.battle == nil)
end)

test("a hunter shows its next move", function(t)
	local player = Stage.start(t, { "bulwark" })
	Stage.attack(t, player, Stage.dummy("robots:crusher"))
	Stage.turn(t, player, "strike")
	assert(t:menu(player).text == "Crusher readies Crush: 3 × power. Guard!")
end)

test("a beaten hunter gives experience and may give its item", function(t)
	local player = Stage.start(t, { "bulwark" }, { loot_chance = 1 })
	local hunter = Stage.dummy("robots:scrapper")
	Stage.attack(t, player, hunter)
	hunter.health = 1
	Stage.turn(t, player, "strike")
	assert(not hunter.alive and player.score == 26 and #player.data.items == 2)
end)

test("a hunter changes course at most four times a second", function(t)
	Stage.start(t, { "razor" })
	local hunter = game.spawn("robots:stalker", { pos = Stage.FIELD })
	local changes, heading = 0, nil
	for _ = 1, 30 * 60 do
		t:step(1)
		changes += if hunter.data.heading == heading then 0 else 1
		heading = hunter.data.heading
	end
	assert(changes > 0 and changes <= 4 * 30)
end)
