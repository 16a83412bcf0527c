-- The matches that bench/groups/balance.py counts. Each function plays one, and returns what it measured.
local Blind = require("blind")
local Calendar = require("base:daily_calendar")
local Puzzle = require("base:daily_puzzle")
local Trial = require("trial")
local Rig = require("rig")

local Matches = {}

local MINUTE = 3600
local SAMPLE_TICKS = 15
local FIRST_BOSS = 5
local LONGEST_RUN, LONGEST_PUZZLE = 30 * MINUTE, 5 * MINUTE

-- Plays until the outcome or the last tick, and calls `sample` as it goes.
local function play_out(t, last_tick, sample)
	while game.outcome() == "running" and game.tick < last_tick do
		t:step(SAMPLE_TICKS)
		if sample then
			sample()
		end
	end
end

function Matches.ways()
	return #Blind.WAYS
end

-- `way` is a place in the list, or with `invented` the number that it is made up from.
function Matches.blind(t, mode, stage, way, invented, seed)
	local chosen = if invented then Blind.invent(way) else Blind.WAYS[way]
	return chosen.name, Blind.wins(t, chosen, stage, mode, seed)
end

-- The two take turns at the first start.
function Matches.duel(t, better, worse, stage, seed)
	local seat = seed % 2 + 1
	local skill = if seat == 1 then { better, worse } else { worse, better }
	t:start(stage, { mode = "base:duel", players = 0, bots = 2, seed = seed, skill = skill })
	play_out(t, math.huge)
	return t:winner() == game.players()[seat]
end

-- The share of their time that bots are dead in a free for all.
function Matches.dead(t, skill, stage, bots, seed)
	t:start(stage, { players = 0, bots = bots, seed = seed, skill = skill })
	local dead, samples = 0, 0
	play_out(t, 2 * MINUTE, function()
		for _, player in game.players() do
			dead += if player.alive then 0 else 1
			samples += if game.tick > 60 * game.props.countdown_seconds then 1 else 0
		end
	end)
	return dead / samples
end

-- A lone bot's seconds and last wave, and then each upgrade that it had at the first boss.
function Matches.endless(t, skill, seed)
	t:start("base:endless", { players = 0, bots = 1, seed = seed, skill = skill })
	local bot, first = game.players()[1], {}
	play_out(t, LONGEST_RUN, function()
		if #first == 0 and t:hud(bot, "wave").value == FIRST_BOSS then
			for _, line in t:hud(bot, "upgrades").column do
				for _, item in line.row do
					table.insert(first, string.match(item.icon, "upgrade_(%w+)"))
				end
			end
		end
	end)
	return game.tick / 60, t:hud(bot, "wave").value, table.unpack(first)
end

-- Whether a lone bot solves a day's puzzle, its seconds over all tries, and the puzzle's layout.
function Matches.daily(t, skill, date)
	t:start("base:daily", { players = 0, bots = 1, seed = date, skill = skill })
	local layout = {}
	for index, bicho in game.bichos() do
		layout[index] = `{bicho.type} {bicho.pos} {bicho.vel}`
	end
	-- A new try puts the clock back.
	local ticks = 0
	while game.outcome() == "running" and ticks < LONGEST_PUZZLE do
		t:step(SAMPLE_TICKS)
		ticks += SAMPLE_TICKS
	end
	return game.outcome() == "won", ticks / 60, table.concat(layout, " ")
end

-- Whether the shots that a day's puzzle was made from win it. The player keeps out of the arena in between.
function Matches.solution(t, date)
	t:start("base:daily", { seed = date })
	local player = game.players()[1]
	for _, meeting in Puzzle.make(date, Calendar.day(date).weekday).meetings do
		player:remove()
		t:step(math.round(meeting.seconds * 60) - 1 - game.tick)
		player:spawn()
		Rig.fire(t, player, meeting.pos)
	end
	t:step()
	return game.outcome() == "won"
end

-- Makes these days' puzzles, for timing.
function Matches.make_puzzles(t, ...)
	t:start("base:daily")
	for _, date in { ... } do
		Puzzle.make(date, Calendar.day(date).weekday)
	end
	return true
end

function Matches.campaign_bot(t, number, skill, seed)
	local result = Trial.bot(t, number, skill, seed)
	return result.outcome == "won", result.attempts, result.seconds, result.last, result.failures
end

Matches.campaign_stand, Matches.campaign_puzzle = Trial.stand, Trial.puzzle

return Matches
