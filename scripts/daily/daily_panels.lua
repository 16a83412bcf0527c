--!strict
-- The daily puzzle's HUD: the day, the try and the streak, and the result to paste to friends.
local Calendar = require("base:daily_calendar")
local Diary = require("base:daily_diary")

local Panels = {}

local WEEKDAYS = { "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday" }
local SYMBOLS: { [string]: string } = { missed = "⬛", failed = "❌", skull = "💀", solved = "✅" }

function Panels.show_day()
	local day = Calendar.day(game.seed)
	local column: { HudItem } = {
		{ text = if day.number then { "{1} {2}", { WEEKDAYS[day.weekday] }, day.name } :: { any } else day.name },
		{ icon = "base:star", count = day.weekday, size = "small" },
	}
	if game.count("base:green") > 0 then
		column[#column + 1] = { icon = "base:green#0", text = "Spare the greens", size = "small" }
	end
	game.hud("day", { at = "top_left", column = column })
end

local function streak_line(player: Player): Text
	return if Diary.counts_for(player) then { "Streak: {1}", Diary.streak(player) } else "Not today's: no streak"
end

local function result(player: Player, at: string): HudItem
	local entry, symbols = Diary.entry(player), ""
	for _, mark in entry.marks do
		symbols ..= SYMBOLS[mark]
	end
	local seconds = string.format("%.1f", entry.ticks / 60)
	-- It has no words, so that friends can read it in any language.
	local copy = `Bicho Hunt {Calendar.day(game.seed).name} {symbols} 🎯{entry.tries} ⏱{seconds}s`
	if Diary.counts_for(player) then
		copy ..= ` 🔥{Diary.streak(player)}`
	end
	return {
		at = at,
		text = { "Solved on try {1}, in {2} s", entry.tries, seconds },
		detail = streak_line(player),
		color = "green",
		boxed = true,
		column = { { text = "Copy result", button = "copy_result", key = "C", copy = copy } },
	}
end

-- A result is under the outcome just after the win, and then in a corner.
function Panels.show_player(player: Player)
	local entry = Diary.entry(player)
	if entry.solved then
		player:hud("try", nil)
		player:hud("result", result(player, if game.outcome() == "won" then "bottom" else "bottom_right"))
	else
		player:hud("try", { at = "top_right", text = { "Try {1}", entry.tries + 1 }, detail = streak_line(player) })
	end
end

return Panels
