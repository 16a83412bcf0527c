for number = 1, 4 do
	local level = `maze:level_{number}`

	test(`{level} has room for 16 players, who can all reach each other and every bicho`, function(t)
		t:start(level, { players = 16 })
		local first = game.players()[1]
		for _, player in game.players() do
			assert(#game.near(player.pos, player.size.x, "player") == 1)
			assert(game.is_free(player.pos, player.size.x) and game.path(first.pos, player.pos, first.size.x))
		end
		for _, bicho in game.bichos() do
			assert(game.path(first.pos, bicho.pos))
		end
	end)

	test(`bots fight {level} to a finish`, function(t)
		t:start(level, { players = 0, bots = 4, props = { kills = 3, round_seconds = 0 } })
		while game.outcome() == "running" and game.tick < 120 * 60 do
			t:step(60)
		end
		assert(game.outcome() ~= "running")
	end)
end
