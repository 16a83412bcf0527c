local Stage = require("robots:stage")

test("whoever destroys the overseer wins", function(t)
	for _, level in Stage.LEVELS do
		local player, rival = Stage.start(t, { "bulwark", "razor" }, nil, level)
		local overseer = game.bichos("overseer")[1]
		rival.score = 500
		Stage.attack(t, player, overseer)
		assert(t:music(player) == "robots:music_overseer")
		overseer.health = 1
		Stage.turn(t, player, "strike")
		assert(game.outcome() == "won" and t:winner() == player)
	end
end)

test("the overseer meets each challenger with a whole hull", function(t)
	local player = Stage.start(t, { "bulwark" })
	local overseer = game.bichos("overseer")[1]
	Stage.attack(t, player, overseer)
	player.health = 1
	Stage.turn(t, player, "slam")
	assert(not player.alive and overseer.health == overseer.max_health and overseer.pos == game.size / 2)
end)

test("when time runs out the most experienced wins, equals draw, and a lone player loses", function(t)
	local _, b = Stage.start(t, { "razor", "razor" }, { round_seconds = 10 })
	b.score = 5
	t:step(600)
	assert(t:winner() == b)
	Stage.start(t, { "razor", "razor" }, { round_seconds = 10 })
	t:step(600)
	assert(game.outcome() == "draw")
	Stage.start(t, { "razor" }, { round_seconds = 10 })
	t:step(600)
	assert(game.outcome() == "lost")
end)

test("the end of a round stops its battles, and the next starts everyone afresh", function(t)
	local a, b = Stage.duel(t, nil, { round_seconds = 10 })
	a.score, a.data.rank = 100, 3
	Stage.wait(t, 10, function()
		return game.outcome() ~= "running"
	end)
	assert(game.count("robots:battle") == 0 and t:menu(b) == nil)
	t:step(4 * 60)
	assert(a.score == 0 and a.data.rank == 1 and t:menu(a).id == "classes")
end)

test("bots roam, win battles and use items", function(t)
	t:start("robots:level_1", { players = 0, bots = 4 })
	local carried, used = {}, false
	for _ = 1, 150 * 6 do
		t:step(10)
		for _, bot in game.players() do
			used = used or (bot.alive and #bot.data.items < (carried[bot] or 0))
			carried[bot] = #bot.data.items
		end
	end
	assert(used)
	for _, bot in game.players() do
		assert(bot.data.rank >= 2, bot.name)
	end
end)
