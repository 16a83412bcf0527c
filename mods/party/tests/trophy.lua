-- The end of a party.
local Evening = require("evening")

local function champion(t)
	assert(game.level == Evening.CEREMONY)
	Evening.play_out(t)
	return t:winner()
end

test("the most points take the trophy, and the chat says so", function(t)
	local first, second = Evening.start(t, { players = 2 })
	Evening.idle(t, 5)
	Evening.score(t, { 0, 1 })
	assert(table.find(t:seen(), `{second.name} wins the party!`))
	assert(second.pos.y < first.pos.y and not second.can_move)
	assert(champion(t) == second)
end)

test("a tie goes to the most games won", function(t)
	local first, _, _, _, last = Evening.start(t, { players = 5 })
	Evening.idle(t, 4)
	Evening.score(t, { 4, 2, 3, 1, 0 })
	Evening.enter(t, "base:ffa")
	for index, score in { 0, 3, 2, 1, 4 } do
		game.players()[index].score = score
	end
	game.win(last)
	t:step(1)
	t:leave(last)
	Evening.leave_scene(t)
	assert(Evening.points() == "52 52 52 46" and champion(t) == first)
end)

test("then to the better place in the latest game", function(t)
	local _, second = Evening.start(t, { players = 2 })
	Evening.idle(t, 4)
	Evening.score(t, { 1, 0 })
	Evening.score(t, { 0, 1 })
	assert(Evening.points() == "57 57" and t:hud(second, "winner").detail)
	assert(champion(t) == second)
end)

test("even players who were equal throughout have one winner", function(t)
	Evening.start(t, { players = 3 })
	Evening.idle(t, 5)
	Evening.score(t, { 0, 0, 0 })
	assert(table.find(game.players(), champion(t)))
end)

test("a leader who has left wins nothing", function(t)
	local first, second = Evening.start(t, { players = 3 })
	Evening.idle(t, 4)
	Evening.score(t, { 2, 1, 0 })
	t:leave(first)
	Evening.score(t, { 0, 0 })
	assert(champion(t) == second)
end)

test("the ceremony ends even if its winner leaves", function(t)
	local first = Evening.start(t, { players = 2 })
	Evening.idle(t, 5)
	Evening.score(t, { 1, 0 })
	t:leave(first)
	assert(champion(t) == nil)
end)

test("the next party starts from nothing", function(t)
	local player = Evening.start(t, { players = 2 })
	Evening.idle(t, 5)
	Evening.score(t, { 1, 0 })
	Evening.leave_scene(t)
	assert(Evening.points() == "0 0" and t:hud(player, "count").text == "Game 1 of 6")
end)

test("bots play a party to its end", function(t)
	Evening.start(t, { players = 0, bots = 4 })
	for _ = 1, 12 do
		Evening.leave_scene(t)
	end
	assert(champion(t).bot)
end)
