-- The PvP stages, and bots playing on them.
local Ring = require("ring")

local MODES = { "ffa", "team", "duel" }
local STAGES = {
	{ id = "ffa_1", bots = 4 },
	{ id = "ffa_2", bots = 4 },
	{ id = "ffa_3", bots = 4 },
	{ id = "ffa_4", bots = 4 },
	{ id = "ffa_5", bots = 4 },
	{ id = "ffa_6", bots = 4 },
	{ id = "ffa_7", bots = 4 },
	{ id = "ffa_8", bots = 4 },
	{ id = "ffa_9", bots = 4 },
	{ id = "ffa_10", bots = 4 },
	{ id = "crowd_16", bots = 16 },
	{ id = "crowd_64", bots = 64 },
}
local TEN_MINUTES = 36000

-- The stages of the rounds that follow, each ended at once.
local function stages_picked(t, mode, players, rounds)
	t:start("base:ffa_1", { mode = mode, players = players })
	local picked = {}
	for _ = 1, rounds do
		game.draw()
		t:step(Ring.OUTCOME + 1)
		if not table.find(picked, game.level) then
			table.insert(picked, game.level)
		end
	end
	table.sort(picked)
	return table.concat(picked, " ")
end

for _, mode in MODES do
	test(`{mode} picks at random among the stages that suit the number playing`, function(t)
		local small = stages_picked(t, mode, 8, 80)
		assert(string.gsub(small, "base:ffa_", "") == "1 10 2 3 4 5 6 7 8 9")
		assert(stages_picked(t, mode, 9, 3) == "base:crowd_16")
		assert(stages_picked(t, mode, 24, 3) == "base:crowd_16")
		assert(stages_picked(t, mode, 25, 3) == "base:crowd_64")
	end)

	test(`{mode} works on a level with one start or none`, function(t)
		for starts, level in { [0] = "base:menu", [1] = "base:lobby" } do
			t:start(level, { mode = mode, players = 0, bots = 2, props = if mode == "ffa" then { kills = 3 } else nil })
			local a, b = table.unpack(game.players())
			assert(#game.starts() == starts and vector.magnitude(a.pos - b.pos) > 100)
			assert(Ring.play_out(t, TEN_MINUTES) ~= "running")
		end
	end)

	for _, stage in STAGES do
		test(`bots finish a round of {mode} on {stage.id} with no clock to end it`, function(t)
			local props = { round_seconds = 0, kills = if mode == "ffa" then 3 else nil }
			props.lives = if mode == "team" then 1 else nil
			t:start(stage.id, { mode = mode, players = 0, bots = stage.bots, props = props })
			assert(Ring.play_out(t, TEN_MINUTES) ~= "running")
		end)
	end
end

for _, stage in STAGES do
	test(`{stage.id} is the same for both teams, and a duel there starts out of line`, function(t)
		t:start(stage.id, { mode = "duel", players = 2 })
		local a, b = table.unpack(game.players())
		assert(not Ring.in_line(a.pos, b.pos))

		local starts, tile = game.starts(), game.tile_size
		for index = 1, #starts, 2 do
			local red, blue = starts[index], starts[index + 1]
			assert(red.team == "red" and blue.team == "blue" and red.area == blue.area)
			assert(red.pos + blue.pos == game.size and game.is_free(starts[1].pos, 32))
		end
		for x = tile / 2, if tile > 0 then game.size.x else -1, math.max(tile, 1) do
			for y = tile / 2, game.size.y, tile do
				assert(game.tile(vec(x, y)) == game.tile(game.size - vec(x, y)))
			end
		end
	end)

	test(`on {stage.id} each team starts on its own side, clear of walls`, function(t)
		t:start(stage.id, { mode = "team", players = math.max(stage.bots, 8) })
		for _, player in game.players() do
			assert(game.is_free(player.pos, 32) and (player.pos.x < game.size.x / 2) == (player.team == "red"))
		end
	end)
end

test("the small stages are an open field, walls, skulls, fireballs and a swarm", function(t)
	t:start("base:ffa_1")
	assert(game.size == vec(1024, 768) and game.tile_size == 0 and game.count("hazard") == 0)
	t:start("base:ffa_2")
	assert(game.tile(vec(500, 100)) == "base:wall")
	t:start("base:ffa_3")
	assert(game.count("base:skull") >= 4)
	t:start("base:ffa_4")
	assert(game.count("base:fireball") >= 4)
	t:start("base:ffa_5")
	assert(game.count("bicho") >= 30)
end)

for _, bots in { 16, 64 } do
	test(`{bots} bots on crowd_{bots} are dead at most 30% of the time`, function(t)
		t:start(`base:crowd_{bots}`, { players = 0, bots = bots, props = { kills = 1000 } })
		t:step(Ring.COUNTDOWN)
		local dead, samples = 0, 48
		for _ = 1, samples do
			t:step(15)
			for _, player in game.players() do
				dead += if player.alive then 0 else 1
			end
		end
		local share = dead / (samples * bots)
		assert(share > 0.1 and share <= 0.3, `dead {share} of the time`)
	end)
end

test("256 players fit on crowd_64", function(t)
	t:start("base:crowd_64", { players = 256 })
	for _, player in game.players() do
		assert(player.alive and game.is_free(player.pos, 32))
	end
end)

test("bots fight behind the menu from the first second, with no end", function(t)
	t:start("base:menu", { players = 0, bots = 4 })
	assert(game.players()[1].can_fire and Ring.play_out(t, 3600) == "running")
	assert(game.players()[1].score > 0)
end)

test("a bot finds and kills a player who hides behind walls", function(t)
	t:start("base:ffa_2", { players = 1, bots = 1, props = { kills = 1 } })
	game.players()[1].pos = vec(276, 180)
	assert(Ring.play_out(t, 1200) == "won")
end)

test("a bot holds its fire while a skull is in line", function(t)
	t:start("base:ffa_1", { players = 1, bots = 1 })
	Ring.clear()
	local idle, bot = table.unpack(game.players())
	bot.can_move = false
	idle.pos, bot.pos = vec(100, 400), vec(500, 400)
	local skull = game.spawn("base:skull", { pos = vec(300, 400) })
	t:step(600)
	assert(bot.alive and bot.score == 0)
	skull:destroy()
	t:step(120)
	assert(bot.score == 1)
end)
