--!strict
-- A runner's own HUD: the clock, the gates, the times to beat and passing notes.
local Records = require("race:records")

local Display = {}

local MEDALS = { "Gold {1}", "Silver {1}", "Bronze {1}" }
local NOTE_SECONDS = 2.5

local function medal_item(mode: Mode, medal: number, size: string): HudItem
	local time = Records.format(math.round(mode.props.medals[medal] * 60))
	return { icon = `race:medals#{medal - 1}`, text = { MEDALS[medal], time } :: { any }, size = size }
end

-- 1 for gold, 2 for silver, 3 for bronze, or nil.
local function medal_for(mode: Mode, ticks: number): number?
	for medal = 1, math.min(#mode.props.medals, #MEDALS) do
		if ticks <= mode.props.medals[medal] * 60 then
			return medal
		end
	end
	return nil
end

function Display.progress(mode: Mode, player: Player)
	local run, gates = player.data.run, #mode.data.gates
	local started: number? = run.started
	if run.time then
		player:hud("clock", { at = "top", text = Records.format(run.time), size = "large", color = "green" })
	elseif started then
		player:hud("clock", { at = "top", timer = started, size = "large" })
	else
		player:hud("clock", { at = "top", text = Records.format(0), size = "large" })
	end
	player:hud("gates", {
		at = "top",
		text = { "Gate {1} of {2}", #run.splits, gates } :: { any },
		size = "small",
		bar = #run.splits / math.max(gates, 1),
		value = #run.splits,
	})
end

-- The record, their best, and the next medal that they can win.
function Display.targets(mode: Mode, player: Player)
	local record, best = Records.record(), Records.best(player)
	local lines: { HudItem } = {}
	if record then
		local text: { any } = { "Record {1}  {2}", Records.format(record.time), record.name }
		table.insert(lines, { text = text, size = "small", color = "yellow" } :: HudItem)
	end
	if best then
		local text: { any } = { "Your best {1}", Records.format(best.time) }
		table.insert(lines, { text = text, size = "small" } :: HudItem)
	end
	local held = best and medal_for(mode, best.time)
	local wanted = if held then held - 1 else math.min(#mode.props.medals, #MEDALS)
	if wanted > 0 then
		table.insert(lines, medal_item(mode, wanted, "small"))
	end
	player:hud("targets", if lines[1] then { at = "top_left", column = lines, boxed = true } else nil)
end

-- Shows a line under the clock for a moment. The mode lends the timer `clear_note` its name.
function Display.note(mode: Mode, player: Player, text: Text, color: string)
	player:hud("note", { at = "top", text = text, color = color })
	player.data.run.noted = game.tick
	mode:after(NOTE_SECONDS, "clear_note", player, game.tick)
end

function Display.clear_note(_: Mode, player: Player, noted: number)
	if table.find(game.players(), player) and player.data.run.noted == noted then
		player:hud("note", nil)
	end
end

-- The time at the last gate, against that of their best run.
function Display.split(mode: Mode, player: Player)
	local splits, best = player.data.run.splits, Records.best(player)
	local time, before = splits[#splits], best and best.splits[#splits]
	if before then
		local text = string.format("%+.2f", (time - before) / 60)
		Display.note(mode, player, text, if time <= before then "green" else "orange")
	else
		Display.note(mode, player, Records.format(time), "white")
	end
end

-- What a finished run has earned. `feat` is what `Records.enter` returned.
function Display.result(mode: Mode, player: Player, feat: string?)
	local lines: { HudItem } = {}
	if feat then
		lines[1] = { text = if feat == "record" then "New record!" else "Your best yet!", color = "yellow" }
	end
	local medal = medal_for(mode, player.data.run.time)
	if medal then
		table.insert(lines, medal_item(mode, medal, "normal"))
	end
	player:hud("result", if lines[1] then { at = "top", column = lines, boxed = true } else nil)
end

return Display
