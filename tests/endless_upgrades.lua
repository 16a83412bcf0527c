-- Endless: its cards and upgrades, and its programme of guests, arenas and bosses.
local Rig = require("rig")
local equal = Rig.equal

local HERE = vec(500, 400)

local function await_wave(t)
	Rig.await(t, 130, function()
		return game.count("bicho") + game.count("boss") > 0
	end)
end

local function clear_wave(t)
	await_wave(t)
	while game.count("bicho") + game.count("boss") > 0 do
		(game.bichos("boss")[1] or game.bichos("bicho")[1]):destroy(true)
	end
	t:step()
end

local function cards(t, player)
	local item = t:hud(player, "cards")
	return item and item.column[2].row
end

-- Starts a run whose wave is one bicho out of the way, with a player at HERE who has these upgrades.
local function equipped(t, ...)
	t:start("base:endless")
	await_wave(t)
	local player = game.players()[1]
	Rig.remove(game.bichos())
	Rig.add("red", Rig.ASIDE)
	player.pos = HERE
	for _, id in { ... } do
		game.emit("grant", player, id)
	end
	return player
end

local function add(...)
	local bichos = {}
	for index, offset in { ... } do
		bichos[index] = Rig.add("red", HERE + offset)
	end
	return table.unpack(bichos)
end

local function fire(t, player, times)
	for _ = 1, times or 1 do
		t:step(Rig.RELOAD)
		Rig.fire(t, player, HERE)
	end
end

test("a cleared wave offers three different cards, and waits for someone who is alone", function(t)
	t:start("base:endless")
	local player = game.players()[1]
	clear_wave(t)
	t:step(1200)
	local row = cards(t, player)
	equal(#row, 3)
	assert(row[1].text ~= row[2].text and row[2].text ~= row[3].text and row[1].text ~= row[3].text)
	assert(t:button(player, "card_2"))
	t:step()
	equal(cards(t, player), nil)
	equal(t:hud(player, "upgrades").column[1].row[1].icon, row[2].icon)
	equal(t:hud(player, "wave").value, 2)
end)

test("among friends the choice is timed, a bot chooses, and nobody waits for a leaver", function(t)
	t:start("base:endless", { players = 2, bots = 1 })
	local idler, leaver, bot = table.unpack(game.players())
	clear_wave(t)
	t:leave(leaver)
	t:step(200)
	assert(t:hud(bot, "upgrades") and cards(t, idler))
	t:step(720)
	assert(t:hud(idler, "upgrades"))
	equal(t:hud(idler, "wave").value, 2)
end)

test("upgrades stack, outlast a death, and end with the run", function(t)
	local player = equipped(t, "wide", "wide", "small", "moon")
	local width, size = player.beam_width, player.size
	assert(width > 20 and size.x < 32)
	player:kill()
	t:step(70)
	assert(player.alive and player.beam_width == width and player.size == size)
	equal(game.count("gadget_moon"), 1)
	game.lose()
	Rig.next_level(t)
	assert(player.beam_width == 8 and player.size.x == 32 and game.count("gadget") == 0)
	equal(t:hud(player, "upgrades"), nil)
end)

test("blasts combine: they reach farther with powder, and spread with a chain reaction", function(t)
	for kills, upgrades in { {}, { "burst" }, { "burst", "powder" }, { "burst", "powder", "cascade" } } do
		local player = equipped(t, table.unpack(upgrades))
		add(vec(200, 0), vec(200, -60), vec(200, 85), vec(200, 165))
		fire(t, player)
		equal(player.score, 10 * kills * kills)
	end
end)

test("lightning leaps once for each level", function(t)
	local player = equipped(t, "spark", "spark")
	local _, _, second, third = add(vec(200, 0), vec(200, 100), vec(200, 200), vec(200, 300))
	fire(t, player)
	assert(not second.alive and third.alive)
end)

test("darts, missiles, mines, moons and novas kill what the beams miss, and score", function(t)
	for id, offset in { darts = 120, missile = 250, mines = 30, moon = 45, nova = 90 } do
		local player = equipped(t, id)
		local bystander = add(vec(offset, offset))
		for _ = 1, 5 do
			add(vec(-200, 0), vec(-300, 0))
			fire(t, player)
			t:step(60)
		end
		assert(not bystander.alive and player.score > 600, id)
	end
end)

test("plating and ghost step reward a big shot with shields", function(t)
	local player = equipped(t, "plating", "phase")
	add(vec(100, 0), vec(150, 0), vec(200, 0), vec(250, 0), vec(300, 0), vec(350, 0))
	fire(t, player)
	local skull = Rig.add("skull", HERE)
	t:step(75)
	equal(player.lives, 3)
	t:step(45)
	equal(player.lives, 2)
	skull:destroy()
end)

test("being hurt brings revenge, and thick skin a longer safety", function(t)
	local player = equipped(t, "revenge", "grace", "heart")
	local bicho = add(vec(200, 200))
	Rig.add("skull", HERE)
	t:step(280)
	assert(not bicho.alive)
	equal(player.lives, 3)
end)

test("an exorcist stops a skull for a while, and loses nothing", function(t)
	local player = equipped(t, "exorcist")
	local skull = game.spawn("skull", { pos = HERE + vec(200, 0), vel = vec(40, 0) })
	fire(t, player)
	assert(player.lives == 3 and skull.vel == vector.zero)
	t:step(125)
	equal(skull.vel.x, 40)
end)

test("a shot turns hazards away with shock wave, and slows bichos with frost", function(t)
	local player = equipped(t, "repel", "frost")
	local fireball = game.spawn("fireball", { pos = HERE + vec(70, 70), vel = vec(-150, -150) })
	Rig.fire(t, player, HERE)
	assert(fireball.vel.x > 0 and fireball.vel.x < 120)
end)

test("patience, greed, frenzy and daredevil build on the combo", function(t)
	local player = equipped(t, "patience", "greed", "frenzy", "daredevil")
	for _ = 1, 13 do
		add(vec(200, 0))
		fire(t, player, 2)
	end
	equal(t:hud(player, "combo").value, 12)
	equal(player.score, 15 * (78 + 12))
	assert(player.reload < 0.35)
	t:step(310)
	assert(math.abs(player.reload - 0.5) < 1e-4)
end)

test("every fifth wave has a boss in the open, the arena changes, and every guest comes", function(t)
	t:start("base:endless")
	local player, met, tiles, bosses = game.players()[1], {}, {}, {}
	for wave = 1, 25 do
		await_wave(t)
		equal(game.count("boss") > 0, wave % 5 == 0)
		assert(game.is_free(player.pos, player.size.x))
		for _, bicho in game.bichos() do
			met[bicho.type] = true
			assert(not bicho:is("bicho") or game.path(player.pos, bicho.pos, 16))
		end
		for _ = 1, 400 do
			local tile = game.tile(vec(game.random(), game.random()) * game.size)
			assert(not (tile and wave % 5 == 0))
			tiles[tile or "none"] = true
		end
		if wave % 5 == 0 then
			assert(not bosses[game.bichos("boss")[1].type])
			bosses[game.bichos("boss")[1].type] = true
		end
		local score = player.score
		clear_wave(t)
		assert(wave % 5 ~= 0 or player.score >= score + 200 * wave)
		equal(game.count("hazard"), 0)
		t:button(player, "card_1")
	end
	for _, guest in game.read("base:endless_programme").guests do
		assert(met[guest.bicho], guest.bicho)
	end
	assert(tiles["base:wall"] and tiles["base:brickwork"] and tiles["base:glass_pane"])
end)

test("a cannon and a keg's victims score too", function(t)
	local player = equipped(t)
	Rig.add("keg", HERE + vec(200, 0))
	add(vec(200, 60), vec(200, -60))
	fire(t, player)
	t:step(60)
	equal(player.score, 40)
	game.spawn("cannon", { pos = HERE + vec(300, 0), props = { wait = 0 } }).health = 1
	fire(t, player)
	t:step()
	equal(player.score, 50)
end)

test("a wave that drags on gains skulls", function(t)
	equipped(t).lives = 50
	t:step(60 * game.read("base:endless_programme").overtime_seconds + 5)
	equal(game.count("skull"), 1)
end)
