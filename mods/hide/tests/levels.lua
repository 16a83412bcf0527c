for number = 1, 4 do
	local level = `level_{number}`

	test(`every lantern and torch of {level} can be reached`, function(t)
		t:start(level, { players = 8 })
		for _, kind in { "lantern", "torch", "arrow" } do
			for _, bicho in game.bichos(kind) do
				assert(game.path(game.players()[1].pos, bicho.pos, 28))
			end
		end
	end)

	test(`bots light lanterns, catch each other and finish a round of {level}`, function(t)
		t:start(level, { players = 0, bots = 7 })
		local seen = {}
		while game.outcome() == "running" and game.tick < 200 * 60 do
			t:step(60)
			for _, id in t:seen() do
				seen[id] = true
			end
		end
		assert(game.outcome() == "won" and seen["hide:kindle"] and seen["hide:caught"])
	end)
end
