-- The cooperative brain, on the campaign and on levels that it was not written for.
local Rig = require("rig")
local equal = Rig.equal

local function play(t)
	while game.outcome() == "running" and game.tick < 36000 do
		t:step(30)
	end
	equal(game.outcome(), "won")
end

for number = 1, 10 do
	test(`expert bots win level {number}, alone and together`, function(t)
		for _, bots in { 1, 4 } do
			t:start(
				string.format("base:coop_%02d", number),
				{ players = 0, bots = bots, skill = "expert", seed = 500 + bots }
			)
			play(t)
		end
	end)
end

test("a bot finds its way around walls", function(t)
	for seed = 1, 3 do
		t:start("base:ffa_2", { mode = "base:coop", players = 0, bots = 1, seed = seed })
		Rig.remove(game.bichos())
		for _ = 1, 6 do
			Rig.add("red", game.random_place(40))
		end
		play(t)
	end
end)

test("a bot hits bichos that do not fly straight", function(t)
	t:start("base:coop_01", { players = 0, bots = 1, skill = "expert" })
	local motions =
		{ "Wander(turn: 60)", "Flee(speed: 120, range: 200)", "Seek(speed: 90)", "Orbit(radius: 80, period: 3)" }
	for index, motion in motions do
		game.bichos()[index]:set_motion(motion)
	end
	play(t)
end)

test("a bot follows the goal's props", function(t)
	for _, props in
		{
			{ targets = { "base:blue" }, spare_others = true },
			{ targets = { "base:red", "base:green" }, max_hits = 1 },
			{ max_hits = 3 },
		}
	do
		t:start("base:coop_01", { players = 0, bots = 1, skill = "expert", props = props })
		play(t)
		equal(game.players()[1].lives, 4)
	end
end)

test("a bot does not know the traitor until it has seen a tell", function(t)
	t:start("base:coop_07", { players = 0, bots = 1, skill = "expert" })
	game.bichos("traitor")[1]:cancel("tell")
	local count = game.count()
	t:step(1200)
	equal(game.count(), count)
end)

test("after a first hit that leaves no solution, a bot has the level restarted, and then wins it", function(t)
	t:start("base:coop_05", { players = 0, bots = 1, skill = "expert" })
	local friend = t:join()
	t:step()
	local bicho = Rig.add("green", Rig.ASIDE)
	Rig.put(game.bichos(), Rig.ASIDE)
	Rig.shoot(t, friend, { bicho })
	-- No cross covers three on a diagonal.
	for index = 1, 3 do
		game.bichos()[index].pos = vec(200, 150) * index
	end
	play(t)
	equal(game.players()[1].lives, 3)
end)
