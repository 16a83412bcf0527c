for number = 1, 5 do
	test(`bots score goals and finish a match on level_{number}`, function(t)
		t:start(`level_{number}`, { players = 0, bots = 4 })
		while game.outcome() == "running" and game.tick < 300 * 60 do
			t:step(60)
		end
		local goals = 0
		for _, player in game.players() do
			goals += player.score
		end
		assert(game.outcome() == "won" and goals > 0)
	end)
end
