local Site = require("site")

test("a wave comes when its countdown ends", function(t)
	local player = Site.open(t, { first_seconds = 2 })
	assert(t:hud(player, "wave").row[2].countdown == 120)
	t:step(110)
	assert(game.count("creep") == 0)
	t:step(20)
	assert(game.count("creep") == 1)
end)

test("calling a wave early pays, and the next cannot be called until this one is out", function(t)
	local player = Site.open(t, { first_seconds = 26 })
	assert(Site.button(t, player, "next_wave") and Site.gold(t, player) == 1010)
	assert(not Site.button(t, player, "next_wave"))
	t:step(400)
	assert(Site.button(t, player, "next_wave"))
end)

test("creeps are tougher for a larger crew", function(t)
	Site.button(t, Site.open(t, nil, 3), "next_wave")
	t:step(2)
	assert(game.bichos("creep")[1].max_health == 40)
end)

test("doing nothing loses the first level", function(t)
	t:start("towers:level_1")
	assert(Site.play_out(t) == "lost")
end)

for _, bots in { 1, 3 } do
	test(`a crew of {bots} bots builds a maze, upgrades towers and wins the first level`, function(t)
		t:start("towers:level_1", { players = 0, bots = bots })
		local before = Site.way()
		assert(Site.play_out(t) == "won")
		assert(Site.way() > before * 1.5 and table.find(t:seen(), "towers:upgrade"))
	end)
end

for level = 1, 4 do
	test(`every kind of walker finds the core from every burrow of level_{level}`, function(t)
		t:start(`towers:level_{level}`, { props = { lives = 1000, first_seconds = 3600 } })
		for _, burrow in game.bichos("burrow") do
			local square = burrow.pos // game.tile_size
			for _, kind in { "grub", "dart", "beetle", "blob", "mite", "queen" } do
				Site.creep(kind, square.x, square.y):cancel("lay")
			end
		end
		t:step(5400)
		assert(game.count("creep") == 0)
	end)
end

test("the last wave of the last level has over a thousand creeps alive at once", function(t)
	t:start("towers:level_4")
	local waves = game.props.waves
	t:start("towers:level_4", { props = { waves = { table.clone(waves[#waves]) }, first_seconds = 1 } })
	t:step(800)
	assert(game.count("creep") > 1000)
end)

test("on a level with no core, nothing breaks", function(t)
	t:start("base:ffa_1", { mode = "towers:towers", bots = 1 })
	local player = game.players()[1]
	Site.button(t, player, "build:wall")
	Site.click(t, player, vec(300, 300))
	t:step(120)
	assert(game.count("tower") == 0)
end)
