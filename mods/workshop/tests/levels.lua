local function play(t, seconds)
	while game.outcome() == "running" and game.tick < seconds * 60 do
		t:step(30)
	end
end

test("a bot wins Rendezvous", function(t)
	t:start("workshop:rendezvous", { players = 0, bots = 1 })
	play(t, 60)
	assert(game.outcome() == "won")
end)

test("bots finish a round in the Courtyard", function(t)
	t:start("workshop:courtyard", { players = 0, bots = 4, props = { kills = 5, round_seconds = 0 } })
	play(t, 120)
	assert(game.outcome() ~= "running")
end)
