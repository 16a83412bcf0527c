local Range = require("scorch:range")

for _, level in { "level_1", "level_2", "level_3" } do
	test(`bots fight a round of {level} to its end, by their own shots`, function(t)
		t:start(`scorch:{level}`, { players = 0, bots = 4, props = { calm_seconds = 600 } })
		Range.until_true(t, 12000, function()
			return game.outcome() ~= "running"
		end)
		local earned = 0
		for _, bot in game.players() do
			earned += bot.score
		end
		assert(earned >= 9, `only {earned} points were scored`)
	end)
end

test("bots spend their money in the shop, and fire what they bought", function(t)
	t:start("scorch:level_1", { players = 0, bots = 4, props = { start_money = 1500, crate_seconds = 0 } })
	t:step(300)
	for _, bot in game.players() do
		assert(bot.alive and bot.data.money <= 100)
	end
	Range.until_true(t, 1800, function()
		return game.count("shot") > game.count("scorch:shell") + game.count("scorch:bouncer")
	end)
end)
