for level, bots in { level_1 = 4, level_2 = 8 } do
	test(`bots use their hooks, capture flags and win a round of {level}`, function(t)
		t:start(level, { players = 0, bots = bots, props = { round_seconds = 0 } })
		local seen = {}
		while game.outcome() == "running" and game.tick < 36000 do
			t:step(60)
			for _, id in t:seen() do
				seen[id] = true
			end
		end
		assert(game.outcome() == "won" and seen["ctf:bite"] and seen["ctf:capture"])
	end)
end

test("on a level with no flags bots just fight", function(t)
	t:start("base:ffa_1", { mode = "ctf:ctf", players = 0, bots = 2 })
	t:step(1800)
	assert(game.players()[1].score + game.players()[2].score > 0)
end)
