--!strict
-- Plays cooperative levels: it plans a shot, walks there around walls and hazards, and fires only at a sure hit.
local Judge = require("base:coop_judge")
local Legs = require("base:coop_legs")
local Plans = require("base:coop_plans")
local Tactics = require("base:coop_tactics")

local Brain = {}

-- In ticks: between looks around, between searches for a puzzle's solution that find none, and until even a slow link
-- has shown what a shot did.
local LOOK, RETHINK, SETTLE = 4, 120, 45
-- The ticks that it takes to get its bearings in a level, and the fruitless searches after which it gives a puzzle up.
local WAKING, SEARCHES = 60, 8

local function remember(bot: Bot)
	if not bot.data.suspects then
		bot.data.suspects, bot.data.last_hits = {}, {}
		bot.data.settled_at, bot.data.plan_at, bot.data.roamed_at = 0, 0, 0
		bot.data.age, bot.data.searches = 0, 0
	end
end

-- Two bots with two solutions would waste the team's hits, so the first bot takes a puzzle alone.
local function leads(bot: Bot): boolean
	for _, player in game.players() do
		if player == bot.player or (player.bot and player.alive) then
			return player == bot.player
		end
	end
	return true
end

local function make_plan(bot: Bot, hits_left: number?)
	local data = bot.data
	if not hits_left or next(data.suspects) then
		data.plan = Plans.hunt(bot)
		data.plan_at = game.tick + 3 * LOOK
	elseif hits_left > 0 and game.tick >= data.settled_at and leads(bot) then
		data.plan = Plans.solve(bot, hits_left)
		data.plan_at = game.tick + RETHINK
		data.searches = if data.plan then 0 else data.searches + 1
		-- After a bad first hit, the only way on is to fail and have the level restarted.
		data.giving_up = data.searches >= SEARCHES and hits_left < game.props.max_hits
	end
end

-- Fires if a shot from here is worth at least this much. It stands still to do so.
local function try_shot(bot: Bot, at_least: number): boolean
	local player, data = bot.player, bot.data
	if not player.loaded then
		return false
	end
	local worth = Plans.steady_worth(bot, player.pos, 1 / 60)
	if worth <= 0 or worth < at_least - 1e-6 then
		return false
	end
	bot:press("fire")
	bot.move = vector.zero
	data.last_hits = game.would_hit(player, player.pos, 1 / 60)
	data.settled_at = game.tick + SETTLE
	data.plan, data.plan_at = nil, game.tick + player.reload * 30
	return true
end

-- Drops a plan that events have overtaken, makes a new one, and watches for hazards.
local function look(bot: Bot)
	local data, hits_left = bot.data, Judge.hits_left(bot)
	if hits_left ~= data.hits_left then
		data.hits_left, data.plan, data.plan_at = hits_left, nil, 0
	end
	if not data.plan and game.tick >= data.plan_at and data.age > WAKING then
		make_plan(bot, hits_left)
	end
	data.dodge = Legs.dodge(bot, data.plan and data.plan.route[1] or bot.player.pos)
end

function Brain.on_think(bot: Bot)
	remember(bot)
	local player, data = bot.player, bot.data
	if not player.alive or not player.can_fire or game.outcome() ~= "running" then
		bot.move, data.plan, data.giving_up, data.searches = vector.zero, nil, false, 0
		return
	end
	data.age += 1
	if Tactics.think(bot) then
		return
	end
	local looking = (game.tick + player.id) % LOOK == 0
	if looking then
		look(bot)
	end
	local plan = data.plan
	if plan and game.tick + 1 >= plan.tick then
		data.plan = nil
		-- With hits to spare, any hit will do.
		if try_shot(bot, if data.hits_left then plan.worth else 0) then
			return
		end
	elseif plan and looking and not data.hits_left and try_shot(bot, plan.worth) then
		return
	end
	bot.move = data.dodge or (if plan then Legs.follow(player, plan.route) else vector.zero)
end

function Brain.on_effect(bot: Bot, effect: string, pos: vector, entity: Entity?)
	remember(bot)
	Tactics.on_effect(bot, effect, pos, entity)
	if effect == "base:tell" and entity and table.find(game.props.targets or {}, "base:traitor") then
		bot.data.suspects[entity] = true
	end
end

return Brain
