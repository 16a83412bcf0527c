--!strict
-- Each player's tries at the daily puzzles, and their streak. Only a person's tries at today's puzzle are saved.
local Calendar = require("base:daily_calendar")

local Diary = {}

export type Entry = {
	tries: number,
	-- How the last few tries ended.
	marks: { string },
	-- The length of all the tries together.
	ticks: number,
	solved: boolean,
}

local MARKS_KEPT = 12

local function key(player: Player): string
	return "daily " .. player.key
end

-- A player's entries, by the day's number as a string.
local function pages(player: Player): { [string]: Entry }
	return game.load(key(player)) or {}
end

local function today(): number?
	return Calendar.day(game.seed).number
end

function Diary.counts_for(player: Player): boolean
	return not player.bot and Calendar.is_today(Calendar.day(game.seed))
end

-- A player's entry for this match's puzzle.
function Diary.entry(player: Player): Entry
	return player.data.daily or pages(player)[tostring(today())] or { tries = 0, marks = {}, ticks = 0, solved = false }
end

-- Notes a try that ends now. The first solution stands, so later tries change nothing.
function Diary.note(player: Player, mark: string, solved: boolean)
	local last = Diary.entry(player)
	if last.solved then
		return
	end
	local marks = table.move(last.marks, math.max(1, #last.marks - MARKS_KEPT + 2), #last.marks, 1, {})
	table.insert(marks, mark)
	local entry = { tries = last.tries + 1, marks = marks, ticks = last.ticks + game.tick, solved = solved }
	player.data.daily = entry
	if Diary.counts_for(player) then
		local saved = table.clone(pages(player))
		saved[tostring(today())] = entry
		game.save(key(player), saved)
	end
end

-- The days in a row that they have solved, up to this puzzle's day or, while that is unsolved, the day before.
function Diary.streak(player: Player): number
	local saved, day = pages(player), today()
	if not day then
		return 0
	end
	local function solved(number: number): boolean
		local entry = saved[tostring(number)]
		return entry ~= nil and entry.solved
	end
	local last, streak = if solved(day) then day else day - 1, 0
	while solved(last - streak) do
		streak += 1
	end
	return streak
end

return Diary
