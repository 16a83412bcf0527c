for number = 1, 4 do
	test(`every bot finishes level_{number} in 20 to 60 s`, function(t)
		t:start(`race:level_{number}`, { players = 0, bots = 4, seed = number })
		while game.outcome() == "running" do
			t:step(60)
		end
		for _, bot in game.players() do
			local time = bot.data.run.time
			assert(time and time >= 20 * 60 and time <= 60 * 60, `{bot.name}: {time} ticks`)
		end
	end)
end
