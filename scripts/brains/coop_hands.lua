--!strict
-- Carries out a cooperative bot's plan as a person would. It stands a little off, makes up its mind a moment before the
-- shot, and then fires a little early or late, whatever has happened since.
local Judge = require("base:coop_judge")
local Legs = require("base:coop_legs")
local Skill = require("base:skill")

local Hands = {}

-- In ticks: nobody can call a shot off later than this.
local QUICKEST = 9
-- In px for each tick of the skill's timing error: how far off it may stand.
local SLOPPINESS = 0.8
-- The share of a skill's inattention that turns into blunders, and how many times worse a blunder's timing is.
local BLUNDERS, BLUNDER = 0.4, 3
-- In px: pushed this far from its spot, it knows that the shot is off.
local ASTRAY = 10

-- From -1 to 1, and most often near 0.
local function wobble(): number
	return game.random() - game.random()
end

-- How many ticks before a shot it makes up its mind.
function Hands.lead(bot: Bot): number
	return math.max(QUICKEST, Skill.of(bot).reaction_ticks // 2)
end

-- Takes a plan up, or with nil drops the one that it has.
function Hands.adopt(bot: Bot, plan: any)
	bot.data.plan = plan
	if not plan or not plan.spot then
		return
	end
	local traits = Skill.of(bot)
	local stand = plan.spot + vec(wobble(), wobble()) * traits.timing_ticks * SLOPPINESS
	plan.stand = if game.is_free(stand, bot.player.size.x) then stand else plan.spot
	plan.route[math.max(1, #plan.route)] = plan.stand
	local blunder = game.random() < (1 - traits.attention) * BLUNDERS
	plan.slip = math.round(
		if blunder then (2 * game.random() - 1) * BLUNDER * traits.timing_ticks else wobble() * traits.timing_ticks
	)
end

-- Whether a bot that joined earlier is lined up on the same bicho. If both fired, one would miss.
local function is_spoken_for(bot: Bot, hits: { Entity }, seconds: number): boolean
	for _, friend in game.players() do
		if friend == bot.player or game.props.free_misses then
			break
		elseif friend.bot and friend.alive and table.find(game.would_hit(friend, friend.pos, seconds), hits[1]) then
			return true
		end
	end
	return false
end

-- Decides for or against the plan's shot.
local function commit(bot: Bot, plan: any): boolean
	local seconds = math.max(1, plan.tick - game.tick) / 60
	plan.hits = game.would_hit(bot.player, plan.spot, seconds)
	local worth = Judge.steady_worth(bot, plan.spot, seconds)
	-- With hits to spare, any hit will do.
	local enough = if bot.data.hits_left then plan.worth - 1e-6 else 0
	return worth > 0 and worth >= enough and (bot.data.hits_left ~= nil or not is_spoken_for(bot, plan.hits, seconds))
end

-- Runs on each tick with a plan. Returns the bichos that it meant to hit, on the tick that it fires.
function Hands.work(bot: Bot): { Entity }?
	local player, plan = bot.player, bot.data.plan
	local left = plan.tick + (plan.slip or 0) - game.tick
	if plan.spot and not plan.hits and math.min(left, plan.tick - game.tick) <= Hands.lead(bot) then
		if not commit(bot, plan) then
			bot.data.plan = nil
		end
	elseif left <= 1 then
		bot.data.plan = nil
		local allowed = ASTRAY + (if plan.running then math.abs(plan.slip) * player.speed / 60 else 0)
		if plan.spot and player.loaded and Legs.span(player.pos - plan.stand) <= allowed then
			bot:press("fire")
			return plan.hits
		end
	end
	return nil
end

return Hands
