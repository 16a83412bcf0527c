-- The endless mode: plain waves, combos and best scores.
local Rig = require("rig")
local equal = Rig.equal

-- Starts Endless without its programme and its cards.
local function start_plain(t, options)
	options = options or {}
	options.props = options.props or {}
	options.props.programme, options.props.cards = "", 0
	t:start("base:endless", options)
end

-- Waits for the next wave, and stands it aside. Returns its mean speed.
local function await_wave(t)
	Rig.await(t, 130, function()
		return game.count("bicho") > 0
	end)
	local total = 0
	for _, bicho in game.bichos() do
		total += vector.magnitude(bicho.vel)
	end
	Rig.put(game.bichos(), Rig.ASIDE)
	return total / game.count()
end

local function skip_waves(t, count)
	for _ = 1, count do
		Rig.remove(game.bichos("bicho"))
		await_wave(t)
	end
end

local function start(t, options)
	start_plain(t, options)
	await_wave(t)
	return table.unpack(game.players())
end

-- Returns the points for a shot at this many bichos, `ticks` from now.
local function score(t, player, count, ticks)
	t:step(ticks or Rig.RELOAD)
	local before = player.score
	Rig.shoot(t, player, table.move(game.bichos(), 1, count, 1, {}))
	return player.score - before
end

local function end_run(t, player, points)
	player.score, player.lives = points, 1
	player:kill()
	t:step()
	equal(game.outcome(), "lost")
end

test("each wave is larger than the last, later ones are faster and bring hazards, and none wins", function(t)
	start_plain(t)
	local first_speed, speed = await_wave(t), 0
	equal(game.count("hazard"), 0)
	for wave = 2, 20 do
		local count = game.count("bicho")
		Rig.remove(game.bichos("bicho"))
		speed = await_wave(t)
		assert(game.count("bicho") > count)
		equal(t:hud(game.players()[1], "wave").text, `Wave {wave}`)
	end
	assert(speed > 2 * first_speed and game.count("fireball") > 0)
	equal(game.count("skull"), 4)
	equal(game.outcome(), "running")
end)

test("a wave appears away from the players", function(t)
	start_plain(t)
	t:step(120)
	assert(game.count() > 0)
	equal(#game.near(game.players()[1].pos, 200, "bicho"), 0)
end)

test("bichos that share a shot score by the square, with a pop-up", function(t)
	equal(score(t, start(t), 1), 10)
	equal(score(t, start(t), 3), 90)
	assert(table.find(t:seen(), "+90"))
end)

test("hits in quick succession raise the multiplier, up to its limit", function(t)
	local player = start(t, { props = { max_combo = 3 } })
	for _, points in { 10, 20, 30, 30 } do
		equal(score(t, player, 1), points)
	end
	equal(t:hud(player, "combo").value, 3)
end)

test("a pause ends the combo", function(t)
	local player = start(t)
	score(t, player, 1)
	equal(score(t, player, 1, 140), 20)
	t:step(160)
	equal(t:hud(player, "combo"), nil)
	equal(score(t, player, 1), 10)
end)

test("a miss ends the combo, but costs no life", function(t)
	local player = start(t)
	score(t, player, 1)
	t:step(Rig.RELOAD)
	Rig.miss(t, player)
	equal(score(t, player, 1), 10)
	equal(player.lives, 3)
end)

test("a skull costs a life and the combo", function(t)
	local player = start(t)
	score(t, player, 1)
	t:step(Rig.RELOAD)
	local skull = Rig.add("skull", Rig.ASIDE)
	Rig.shoot(t, player, { skull })
	skull:destroy()
	equal(score(t, player, 1), 10)
	equal(player.lives, 2)
end)

test("a combo outlasts the rest between waves, and is each player's own", function(t)
	local player, friend = start(t, { players = 2 })
	score(t, player, game.count())
	await_wave(t)
	equal(score(t, player, 1, 60), 20)
	equal(score(t, friend, 1), 10)
end)

test("every fifth wave gives everyone a life, and brings back those who were out", function(t)
	local player, friend = start(t, { players = 2 })
	friend.lives = 1
	friend:kill()
	skip_waves(t, 4)
	assert(not friend.alive)
	skip_waves(t, 1)
	assert(friend.alive)
	equal(friend.lives, 1)
	equal(player.lives, 4)
end)

test("a new run starts from the first wave, with no score and 3 lives", function(t)
	local player = start(t)
	skip_waves(t, 2)
	end_run(t, player, 500)
	Rig.next_level(t)
	equal(t:hud(player, "wave").value, 1)
	equal(player.score, 0)
	equal(player.lives, 3)
end)

test("the five best scores are saved and shown, best first", function(t)
	local player = start(t)
	equal(t:hud(player, "best_1"), nil)
	for _, points in { 300, 100, 600, 0, 200, 500, 400, 50 } do
		end_run(t, player, points)
		Rig.next_level(t)
	end
	local saved = game.load("best_scores base:endless")
	equal(#saved, 5)
	for place, points in { 600, 500, 400, 300, 200 } do
		equal(saved[place].score, points)
		equal(t:hud(player, `best_{place}`).text, `{place}. {player.name}  {points}`)
	end
end)

test("a player who leaves keeps their score", function(t)
	local player = start(t, { players = 2 })
	score(t, player, 2)
	t:leave(player)
	t:step()
	equal(game.load("best_scores base:endless")[1].score, 40)
end)

test("a player who spectates and joins again is listed once, and scores from nothing", function(t)
	local player = start(t, { players = 2 })
	player.score, player.lives = 40, 1
	Rig.rejoin(t, player)
	Rig.rejoin(t, player)
	equal(#game.load("best_scores base:endless"), 1)
	equal(player.score, 0)
	equal(player.lives, 1)
end)

test("only the best of a run is announced as a new best score", function(t)
	local second, best = start(t, { players = 2 })
	second.score, best.score = 100, 200
	t:seen()
	game.lose()
	t:step()
	local seen = t:seen()
	assert(table.find(seen, `{best.name} set a new best score: 200`))
	assert(not table.find(seen, `{second.name} set a new best score: 100`))
end)

test("a bot lasts several waves, and takes no place among the best", function(t)
	start_plain(t, { players = 0, bots = 1 })
	local bot = game.players()[1]
	t:step(5400)
	assert(t:hud(bot, "wave").value >= 5 and bot.score > 1000)
	end_run(t, bot, bot.score)
	equal(game.load("best_scores base:endless"), nil)
end)
