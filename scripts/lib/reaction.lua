--!strict
-- Makes a brain act on what it saw a reaction time ago. What it sees must be plain values, such as places: an entity
-- would tell it the present.
local Skill = require("base:skill")

local Reaction = {}

type Note = { due: number, seen: any }

-- What has waited this long to be acted on, as through a death, is forgotten.
local STALE_TICKS = 30

local function notes(bot: Bot, topic: string): { Note }
	local topics = bot.data.reaction_notes or {}
	bot.data.reaction_notes, topics[topic] = topics, topics[topic] or {}
	return topics[topic]
end

local function note(bot: Bot, topic: string, seen: any)
	local fresh: Note = { due = game.tick + Skill.of(bot).reaction_ticks, seen = seen }
	table.insert(notes(bot, topic), fresh)
end

local function take_newest_due(bot: Bot, topic: string): any
	local waiting, seen = notes(bot, topic), nil
	while waiting[1] and game.tick >= waiting[1].due do
		local oldest = table.remove(waiting, 1) :: Note
		seen = if game.tick < oldest.due + STALE_TICKS then oldest.seen else nil
	end
	return seen
end

-- How far ahead a glance must forecast, to tell where things will be when it is acted on. With `recall` that is on a
-- turn, so give the ticks between two.
function Reaction.seconds(bot: Bot, turn_ticks: number?): number
	local turn = turn_ticks or 1
	return math.ceil(Skill.of(bot).reaction_ticks / turn) * turn / 60
end

-- Call it on every tick. It calls `glance` once in `every` ticks, and returns each result a reaction time later.
function Reaction.look<T>(bot: Bot, every: number, glance: (Bot) -> T): T?
	if (game.tick + bot.player.id) % every == 0 then
		note(bot, "glance", glance(bot))
	end
	return take_newest_due(bot, "glance")
end

-- For code that runs only on a bot's turns. Call it on each with what the bot sees of a topic now. It returns what the
-- bot saw of that at least a reaction time ago.
function Reaction.recall<T>(bot: Bot, topic: string, seen: T?): T?
	note(bot, topic, seen)
	return take_newest_due(bot, topic)
end

-- Drops all that it has seen and not yet acted on.
function Reaction.forget(bot: Bot)
	bot.data.reaction_notes = nil
end

return Reaction
