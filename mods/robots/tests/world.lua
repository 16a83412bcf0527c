local Stage = require("robots:stage")

test("there are three classes, each with its own figures, look and skills", function(t)
	local players = { Stage.start(t, { "bulwark", "dynamo", "razor" }) }
	assert(#game.data_files("robot_class_") == 3)
	t:step(Stage.UPKEEP)
	local seen = {}
	for _, player in players do
		local class = game.read(player.data.class)
		assert(player.health == class.hull and player.speed == class.speed and player.data.energy == class.energy)
		local traits = { `hull {class.hull}`, `power {class.power}`, `speed {class.speed}`, player.avatar }
		for _, lesson in class.skills do
			table.insert(traits, lesson.skill)
		end
		for _, trait in traits do
			assert(not seen[trait], trait)
			seen[trait] = true
		end
	end
end)

test("every world is larger than the screen, and all its safe zones and chests can be reached", function(t)
	for _, level in Stage.LEVELS do
		t:start(level, { players = 16 })
		assert(game.size.x > 1920 and game.size.y > 1080)
		for _, kind in { "robots:pad", "robots:chest" } do
			assert(game.count(kind) >= 16)
			for _, place in game.bichos(kind) do
				assert(game.path(game.size / 2, place.pos, 40), `{level}: {place.pos}`)
			end
		end
	end
end)

test("each of 16 players starts in a safe zone of their own", function(t)
	for _, level in Stage.LEVELS do
		t:start(level, { players = 16 })
		for _, player in game.players() do
			local pads = game.near(player.pos, 100, "robots:pad")
			assert(#pads == 1 and pads[1].owner == player)
		end
	end
end)

test("a late player takes the safe zone that another has left", function(t)
	local a = Stage.start(t, { "razor", "razor" })
	local home = a.pos
	t:leave(a)
	local late = t:join()
	t:step(1)
	assert(late.pos == home and game.count("robots:pad") == 2)
	assert(t:menu(late).id == "classes")
end)

test("nobody is attacked in their own safe zone, or attacks from it", function(t)
	local a, b = Stage.start(t, { "razor", "razor" })
	Stage.swing(t, a, b)
	b.aim = 180
	t:press(b, "fire")
	game.spawn("robots:stalker", { pos = b.pos + vec(30, 0), props = { speed = 0 } })
	t:step(30)
	assert(game.count("robots:battle") == 0)
end)

test("a safe zone mends and shelters only its owner", function(t)
	local a, b = Stage.start(t, { "razor", "razor" })
	a.health, b.health, b.pos = 10, 10, a.pos
	t:step(6 * 60)
	assert(a.health == a.max_health and not a.shootable)
	assert(b.health == 10 and b.shootable)
end)

test("energy cells appear, expire and are replaced", function(t)
	Stage.start(t, { "razor" }, { cells = 3 })
	local cell = game.bichos("robots:cell")[3]
	local lasted = Stage.wait(t, 30, function()
		return not cell.alive
	end)
	assert(lasted > 20)
	t:step(4 * 60)
	assert(game.count("robots:cell") == 3)
end)

test("an energy cell charges whoever takes it", function(t)
	local player = Stage.start(t, { "razor" })
	player.data.energy = 1
	local cell = game.spawn("robots:cell", { pos = player.pos })
	t:step(2)
	assert(not cell.alive and player.data.energy == 4)
end)

test("a chest opens once", function(t)
	local a, b = Stage.start(t, { "razor", "razor" })
	local chests, place = game.count("robots:chest"), game.bichos("robots:chest")[1].pos
	a.pos = place
	t:step(2)
	b.pos = place
	t:step(60 * 60)
	assert(#a.data.items == 2 and #b.data.items == 1)
	assert(game.count("robots:chest") == chests - 1 and game.bichos("robots:open_chest")[1].pos == place)
end)

test("each world names its roaming music", function(t)
	local heard = {}
	for _, level in Stage.LEVELS do
		t:start(level)
		local music = t:music(game.players()[1])
		assert(music and not heard[music])
		heard[music] = true
	end
end)

test("a gate sends a player across the world, once", function(t)
	local player = Stage.start(t, { "razor" }, nil, "robots:level_2")
	for _, gate in game.bichos("robots:gate") do
		player.pos = gate.pos
		t:step(10)
		assert(vector.magnitude(player.pos - gate.pos) > 1000 and game.is_free(player.pos, 40))
	end
	assert(game.count("robots:gate") == 4)
end)

test("a vent wears a hull down but never wrecks it", function(t)
	local player = Stage.start(t, { "razor" }, nil, "robots:level_3")
	player.pos = vec(1344, 480)
	t:step(10 * 60)
	assert(player.alive and player.health == 1)
end)
