local Course = require("race:course")
local Track = require("track")

test("nobody runs, jumps or hooks until the countdown ends, and then the clock runs", function(t)
	t:start("race:level_1")
	local player = game.players()[1]
	t:step(2)
	local start = player.pos
	t:aim(player, 80)
	for _, action in { "right", "fire", "hook" } do
		t:hold(player, action)
	end
	for _ = 1, 170 do
		t:step(1)
		assert(player.pos == start and not player.hook and not t:hud(player, "clock").timer)
	end
	t:step(30)
	assert(player.pos.x > start.x and t:hud(player, "clock").timer == 180)
end)

test("runners pass through each other", function(t)
	local one, other = Track.open(t, { players = 2 })
	Track.put(t, other, 10, 24)
	local there = other.pos
	t:hold(one, "right")
	t:step(45)
	assert(one.pos.x > there.x + 50 and other.pos == there)
end)

test("gates count only in order", function(t)
	local player = Track.open(t)
	Track.visit(t, player, 2)
	assert(Track.gates(t, player) == 0 and t:hud(player, "note").text == "You missed gate 1")
	Track.visit(t, player, #Course.gates())
	assert(player.score == 0)
	Track.visit(t, player, 1)
	Track.visit(t, player, 2)
	Track.visit(t, player, 1)
	assert(Track.gates(t, player) == 2)
end)

test("a flag is lit only for those who have passed it", function(t)
	local one, other = Track.open(t, { players = 2 })
	Track.visit(t, one, 1)
	local flags = game.bichos("race:lit_flag")
	assert(one:sees(flags[1]) and not other:sees(flags[1]) and not one:sees(flags[2]))
end)

for _, tile in { "race:spikes", "race:plasma" } do
	test(`{tile} returns a runner to their last gate after 0.5 s, with the clock running`, function(t)
		local player = Track.open(t)
		Track.visit(t, player, 1)
		local gate = player.pos
		player.pos = Track.find(tile) - vec(0, 4)
		t:step(28)
		assert(not player.alive)
		t:step(5)
		assert(player.alive and player.pos == gate and t:hud(player, "clock").timer == 180)
	end)
end

test("a saw, or a fall off the map, returns a runner with no gate to the start", function(t)
	local player = Track.open(t, nil, "race:level_3")
	local start = player.pos
	player.pos = game.bichos("saw")[1].pos
	t:step(2)
	assert(not player.alive)
	t:step(32)
	assert(player.pos == start)
	game.set_tiles(start, nil, vec(96, 640))
	t:step(30)
	assert(not player.alive)
end)

test("R returns a runner to their last gate", function(t)
	local player = Track.open(t)
	Track.visit(t, player, 1)
	Track.put(t, player, 10, 24)
	t:press(player, "retry")
	t:step(35)
	assert(player:zone() == "checkpoint 1")
end)

test("places earn 10, 8 and 6 points, and the race is the first's once all have finished", function(t)
	local a, b, c = Track.open(t, { players = 3 })
	for _, player in { b, c, a } do
		Track.finish(t, player)
	end
	assert(b.score == 10 and c.score == 8 and a.score == 6)
	t:step(245)
	assert(t:winner() == b)
end)

test("the standings go by gates passed", function(t)
	local _, other = Track.open(t, { players = 2 })
	Track.visit(t, other, 1)
	assert(t:hud(other, "standings").column[1].text == `1. {other.name}`)
end)

test("the others have 30 s once a person has finished", function(t)
	local one, other = Track.open(t, { players = 2 })
	Track.finish(t, one)
	t:step(29 * 60)
	assert(t:hud(other, "limit").countdown and game.outcome() == "running")
	t:step(2 * 60)
	Track.finish(t, other)
	t:step(4 * 60)
	assert(t:winner() == one and other.score == 0)
end)

test("a bot that finishes hurries nobody", function(t)
	local person, bot = Track.open(t, { bots = 1 })
	t:step(90 * 60)
	assert(bot.score == 10 and game.outcome() == "running" and not t:hud(person, "limit"))
end)

test("a race that nobody finishes is a draw", function(t)
	Track.open(t, { props = { round_seconds = 10 } })
	t:step(15 * 60)
	assert(game.outcome() == "draw")
end)

test("someone who joins late has a clock of their own", function(t)
	Track.open(t)
	t:step(600)
	local late = t:join()
	assert(late.alive and late.can_move and t:hud(late, "clock").timer == game.tick)
end)

test("someone who joins an empty race gets a countdown", function(t)
	t:leave(Track.open(t))
	t:step(600)
	local player = t:join()
	assert(not player.can_move and t:hud(player, "countdown"))
	t:step(181)
	assert(player.can_move)
end)

test("leaving in mid-crash breaks nothing, and a second finish earns no second place", function(t)
	local one, other = Track.open(t, { players = 2 })
	Track.finish(t, one)
	one:kill()
	t:spectate(one)
	t:step(200)
	t:spectate(one, false)
	local score = one.score
	Track.finish(t, one)
	Track.finish(t, other)
	assert(one.score == score and other.score == 8)
end)

test("the last course awards the cup", function(t)
	local player = Track.open(t, nil, "race:level_4")
	Track.finish(t, player)
	t:step(245)
	assert(Track.told(t:seen(), "takes the cup with 10 points"))
end)
