-- The daily puzzle: how it is made, its tries, its streak and its result.
local Calendar = require("base:daily_calendar")
local Puzzle = require("base:daily_puzzle")
local Rig = require("rig")
local equal = Rig.equal

-- Noon on 2027-01-04, a Monday.
local MONDAY, MONDAY_NOON, DAY = 20270104, 1799064000, 86400

local function puzzle_of(seed)
	return Puzzle.make(seed, Calendar.day(seed).weekday)
end

local function start(t, seed, date)
	t:start("base:daily", { seed = seed, date = date or MONDAY_NOON })
	return game.players()[1]
end

-- Fires at each meeting, and keeps out of the arena in between.
local function solve(t, player)
	for _, meeting in puzzle_of(game.seed).meetings do
		player:remove()
		t:step(math.round(meeting.seconds * 60) - 1 - game.tick)
		player:spawn()
		Rig.fire(t, player, meeting.pos)
	end
	t:step()
	equal(game.outcome(), "won")
end

local function miss(t, player)
	repeat
		player.pos = game.random_place(32)
	until #game.would_hit(player) == 0
	Rig.fire(t, player, player.pos)
	Rig.await(t, 100, function()
		return player.can_fire
	end)
end

local function layout()
	local places = {}
	for index, bicho in game.bichos() do
		places[index] = `{bicho.type} {bicho.pos} {bicho.vel}`
	end
	return table.concat(places, " ")
end

local function takes_swarm(player, meeting, seconds)
	local hits = game.would_hit(player, meeting.pos, seconds)
	for _, hit in hits do
		equal(hit.type, meeting.type)
	end
	equal(#hits, game.count(meeting.type))
end

test("a year of puzzles all differ, and each winning shot is open for 0.25 s and returns within 20 s", function(t)
	local seen, days = {}, 0
	for seed = 20270101, 20271231 do
		if Calendar.day(seed).number then
			local player, puzzle = start(t, seed), puzzle_of(seed)
			assert(not seen[layout()] and puzzle.period <= 20)
			seen[layout()], days = true, days + 1
			equal(t:hud(player, "hits").value, #puzzle.meetings)
			for _, meeting in puzzle.meetings do
				assert(meeting.seconds <= 20 and game.count(meeting.type) >= 5)
				for _, shift in { -8 / 60, 0, 8 / 60 } do
					takes_swarm(player, meeting, meeting.seconds + shift)
					takes_swarm(player, meeting, meeting.seconds + shift + 2 * puzzle.period)
				end
			end
		end
	end
	equal(days, 365)
end)

test("the puzzles grow from Monday to Sunday, and the shots that they were made from win them", function(t)
	local bichos = 0
	for weekday = 1, 7 do
		local player = start(t, MONDAY + weekday - 1)
		equal(Calendar.day(game.seed).weekday, weekday)
		assert(game.count() > bichos)
		bichos = game.count()
		solve(t, player)
	end
end)

test("a seed that is no date gives a puzzle, and no streak", function(t)
	for _, seed in { 0, 1, 20270229, 20271301, 2 ^ 32 - 1 } do
		equal(Calendar.day(seed).number, nil)
		local player = start(t, seed)
		solve(t, player)
		equal(next(game.saved("daily")), nil)
	end
	equal(Calendar.day(20280229).weekday, 2)
end)

test("the puzzle is the same for any players, and on every try", function(t)
	local player = start(t, MONDAY)
	local first = layout()
	miss(t, player)
	equal(t:hud(player, "try").text, "Try 2")
	equal(layout(), first)
	t:start("base:daily", { seed = MONDAY, players = 3 })
	equal(layout(), first)
end)

test("the result shows at the win, stays afterwards, and is not changed by playing again", function(t)
	local player = start(t, MONDAY)
	miss(t, player)
	solve(t, player)
	local copy = t:hud(player, "result").column[1].copy
	assert(string.match(copy, "^Bicho Hunt 2027%-01%-04 ⬛✅ 🎯2 ⏱%d+%.%ds 🔥1$"), copy)
	Rig.next_level(t)
	miss(t, player)
	equal(t:hud(player, "result").column[1].copy, copy)
	assert(t:button(player, "copy_result"))
end)

test("a streak counts days in a row, and a gap ends it", function(t)
	for _, case in { { back = { 1, 2, 4 }, streak = 3 }, { back = { 2, 3 }, streak = 1 } } do
		local player, pages = start(t, MONDAY), {}
		for _, back in case.back do
			pages[tostring(MONDAY_NOON // DAY - back)] = { tries = 1, marks = { "solved" }, ticks = 1, solved = true }
		end
		game.save("daily " .. player.key, pages)
		solve(t, player)
		equal(t:hud(player, "result").detail, `Streak: {case.streak}`)
	end
end)

test("only a puzzle within a day of the date is saved", function(t)
	for days = -2, 2 do
		local player = start(t, MONDAY, MONDAY_NOON + days * DAY)
		game.save("daily " .. player.key, nil)
		solve(t, player)
		equal(game.load("daily " .. player.key) ~= nil, math.abs(days) <= 1)
	end
end)

test("an expert bot solves a week of puzzles from what it sees", function(t)
	for seed = MONDAY, MONDAY + 6 do
		t:start("base:daily", { seed = seed, players = 0, bots = 1, skill = "expert" })
		Rig.await(t, 180 * 60, function()
			return game.outcome() == "won"
		end)
	end
end)
