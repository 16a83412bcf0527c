-- Places, points and the party's own clock.
local Evening = require("evening")

test("places earn 10, 7, 5, 3, 2 and then 1, and points add up", function(t)
	Evening.start(t, { players = 7 })
	Evening.score(t, { 6, 5, 4, 3, 2, 1, 0 })
	assert(Evening.points() == "10 7 5 3 2 1 1")
	Evening.score(t, { 0, 1, 2, 3, 4, 5, 6 })
	assert(Evening.points() == "11 8 7 6 7 8 11")
end)

test("equals share the better place", function(t)
	Evening.start(t, { players = 4 })
	Evening.score(t, { 4, 4, 1, 1 })
	assert(Evening.points() == "10 10 5 5")
end)

test("the game's winner is first, whatever the scores", function(t)
	local first, second = Evening.start(t, { players = 2 })
	Evening.enter(t, "robots:robots")
	first.score = 50
	game.win(second)
	Evening.leave_scene(t)
	assert(Evening.points() == "7 10")
end)

test("a team shares one place", function(t)
	local first = Evening.start(t, { players = 4 })
	Evening.enter(t, "base:team")
	first.score = 5
	game.win("blue")
	Evening.leave_scene(t)
	assert(Evening.points() == "5 10 5 10")
end)

test("in scorch, whoever fell later is placed higher", function(t)
	local first, second, third = Evening.start(t, { players = 3 })
	Evening.enter(t, "scorch:scorch")
	t:step(16 * 60)
	first.score = 4
	for _, player in { first, third } do
		player.lives = 1
		player:kill()
		t:step(2)
	end
	assert(t:winner() == second)
	Evening.leave_scene(t)
	assert(Evening.points() == "5 10 7")
end)

test("in a race that nobody finishes, gates count, then who passed theirs sooner", function(t)
	local _, second, third = Evening.start(t, { players = 3 })
	Evening.enter(t, "race:race")
	t:step(200)
	for _, player in { third, second } do
		for _, zone in game.zones() do
			if zone.name == "checkpoint 1" then
				player.pos = zone.pos
			end
		end
		t:step(2)
	end
	Evening.leave_scene(t)
	assert(Evening.points() == "5 7 10")
end)

test("a golden goal that never comes is a draw at 90 s", function(t)
	local player = Evening.start(t, { players = 2 })
	Evening.enter(t, "ball:ball")
	t:step(87 * 60)
	assert(t:hud(player, "party_clock").countdown == 90 * 60)
	Evening.play_out(t)
	assert(game.outcome() == "draw" and game.tick <= 90 * 60 + 1)
end)

test("a match that is stopped goes to the team with more goals, own goals too", function(t)
	Evening.start(t, { players = 2 })
	Evening.enter(t, "ball:ball")
	t:step(89 * 60)
	for _, zone in game.zones() do
		if zone.name == "red" then
			game.bichos("ball:ball")[1].pos = zone.pos
		end
	end
	Evening.play_out(t)
	assert(t:winner() == "blue" and table.find(t:seen(), "Time is up!"))
end)

test("a newcomer starts level with the last", function(t)
	Evening.start(t, { players = 3 })
	Evening.score(t, { 2, 1, 0 })
	local late = t:join()
	assert(Evening.points() == "10 7 5 5" and late.alive and #t:hud(late, "standings").column == 4)
end)

test("someone who joins in the second half of a game earns nothing by it", function(t)
	local first = Evening.start(t, { players = 1 })
	Evening.enter(t, "base:ffa")
	t:step(60)
	t:join()
	t:step(120)
	t:join()
	t:step(60)
	game.win(first)
	Evening.leave_scene(t)
	assert(Evening.points() == "10 7 0")
end)

test("someone who leaves and returns has their points", function(t)
	Evening.start(t, { players = 1 })
	local guest = t:join(nil, { key = "guest" })
	Evening.score(t, { 0, 1 })
	t:leave(guest)
	t:step(1)
	t:join(nil, { key = "guest" })
	assert(Evening.points() == "7 10")
end)
