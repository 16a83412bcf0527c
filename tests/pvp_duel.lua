-- Duel.
local Ring = require("ring")

local function playing()
	local found = {}
	for _, player in game.players() do
		if player.alive then
			table.insert(found, player)
		end
	end
	return found
end

local function assert_playing(a, b)
	local found = playing()
	assert(#found == 2 and table.find(found, a) and table.find(found, b))
end

local function await_next_round(t)
	t:step(Ring.OUTCOME + 1)
	Ring.clear()
end

test("two play with 3 lives each, and the others watch and queue", function(t)
	local a, b, c, d = Ring.open(t, "duel", 4)
	assert_playing(a, b)
	assert(a.lives == 3 and b.lives == 3)
	assert(t:hud(c, "watching").text == "You are number 1 in the queue")
	assert(t:hud(d, "watching").text == "You are number 2 in the queue")
	assert(not t:join().alive)
end)

test("after a kill both return to their starts for a new countdown, unshielded", function(t)
	local a, b = Ring.open(t, "duel", 2)
	Ring.shoot_bicho(t, a, "base:red")
	t:step(Ring.MISS)
	Ring.shoot(t, a, b)
	assert(a.lives == 3 and b.lives == 2)
	assert(a.pos == game.starts()[1].pos and b.pos == game.starts()[2].pos)
	assert(t:hud(a, "countdown").countdown == game.tick + 180)
	assert(not (a.can_fire or b.can_fire or a.aura or b.aura))
	t:step(Ring.COUNTDOWN)
	Ring.shoot(t, b, a)
	assert(a.lives == 2)
end)

test("taking the opponent's third life wins the duel", function(t)
	local a, b = Ring.open(t, "duel", 3)
	for _ = 1, 2 do
		Ring.shoot(t, b, a)
		t:step(Ring.COUNTDOWN)
	end
	assert(game.outcome() == "running")
	Ring.shoot(t, b, a)
	assert(a.lives == 0 and t:winner() == b)
end)

test("the winner stays, and the loser goes to the back of the queue", function(t)
	local a, b, c, d = Ring.open(t, "duel", 4, { lives = 1 })
	for _, round in { { b, a, c }, { b, c, d }, { d, b, a } } do
		local winner, loser, challenger = table.unpack(round)
		loser:kill(winner)
		t:step(1)
		await_next_round(t)
		assert_playing(winner, challenger)
		assert(winner.lives == 1 and not t:hud(challenger, "watching"))
	end
end)

test("it is a draw when the last lives go on one tick, and both give way", function(t)
	local a, b, c, d = Ring.open(t, "duel", 4, { lives = 1 })
	Ring.trade(t, a, b)
	assert(game.outcome() == "draw")
	await_next_round(t)
	assert_playing(c, d)
end)

test("the next in the queue replaces a duellist who leaves, in a fresh duel", function(t)
	local a, b, c = Ring.open(t, "duel", 3)
	Ring.shoot(t, a, b)
	t:leave(a)
	t:step(1)
	assert_playing(b, c)
	assert(b.lives == 3 and game.outcome() == "running")
end)

test("a watcher who leaves disturbs nobody, and the queue moves up", function(t)
	local a, b, c, d = Ring.open(t, "duel", 4)
	t:leave(c)
	assert_playing(a, b)
	assert(a.can_fire and t:hud(d, "watching").text == "You are number 1 in the queue")
end)

test("a duel begins when a second player arrives", function(t)
	local a = Ring.open(t, "duel", 1)
	assert(t:hud(a, "duel").text == "Waiting for an opponent")
	assert_playing(a, t:join())
	assert(t:hud(a, "countdown"))
end)

test("players may come and go while the winner is shown", function(t)
	local a, b = Ring.open(t, "duel", 2, { lives = 1 })
	Ring.shoot(t, a, b)
	t:leave(a)
	local late = t:join()
	await_next_round(t)
	assert_playing(b, late)
end)

test("a person who joins goes before the bots that wait", function(t)
	t:start("ffa_1", { mode = "duel", players = 0, bots = 3 })
	local person = t:join()
	assert(t:hud(person, "watching").text == "You are number 1 in the queue")
end)
