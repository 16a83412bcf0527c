--!strict
-- Plays cooperative levels: it plans a shot, walks there around walls and hazards, and fires as well as its skill allows.
local Dodge = require("base:coop_dodge")
local Hands = require("base:coop_hands")
local Judge = require("base:coop_judge")
local Legs = require("base:coop_legs")
local Plans = require("base:coop_plans")
local Senses = require("base:coop_senses")
local Skill = require("base:skill")
local Tactics = require("base:coop_tactics")

local Brain = {}

-- In ticks: between looks around, between searches for a puzzle's solution that find none, and until even a slow link
-- has shown what a shot did.
local LOOK, RETHINK, SETTLE = 4, 120, 45
-- The fruitless searches after which it gives a puzzle up.
local SEARCHES = 8
-- In ticks, by the skill's rank: to get its bearings in a level, to choose what to do after a shot, and to watch a
-- puzzle before it sees the answer.
local PACES = {
	{ waking = 180, choosing = 170, studying = 1200 },
	{ waking = 120, choosing = 110, studying = 780 },
	{ waking = 80, choosing = 50, studying = 300 },
	{ waking = 45, choosing = 15, studying = 45 },
}

local function remember(bot: Bot)
	local data = bot.data
	if not data.suspects then
		data.suspects, data.last_hits = {}, {}
		data.settled_at, data.plan_at, data.roamed_at, data.sweep_at, data.ready_at = 0, 0, 0, 0, 0
		data.age, data.searches = 0, 0
		Senses.look(bot)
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

-- With limited hits it looks for the solution. While there is none, it works the switches and mirrors.
local function puzzle_out(bot: Bot, hits_left: number)
	local data = bot.data
	data.tinkering = false
	local plan = nil
	if game.tick >= (data.solve_at or 0) then
		plan = Plans.solve(bot, hits_left)
		data.solve_at = if plan then 0 else game.tick + RETHINK
		data.searches = if plan then 0 else data.searches + 1
		-- After a bad first hit, the only way on is to fail and have the level restarted.
		data.giving_up = data.searches >= SEARCHES and hits_left < game.props.max_hits
	end
	data.tinkering = not plan and not data.giving_up
	Hands.adopt(bot, if data.tinkering then Plans.hunt(bot) else plan)
end

local function make_plan(bot: Bot, hits_left: number?)
	local data, pace = bot.data, PACES[Skill.of(bot).rank]
	data.plan_at = game.tick + 3 * LOOK
	if not hits_left or next(data.suspects) then
		data.tinkering = false
		Hands.adopt(bot, Plans.hunt(bot))
	elseif hits_left > 0 and game.tick >= data.settled_at and data.age > pace.studying and leads(bot) then
		puzzle_out(bot, hits_left)
	end
end

-- Whether a hunt's shot, still some way off, has come to nothing: its target has turned, or died.
local function is_overtaken(bot: Bot, plan: any): boolean
	local ticks = plan.tick - game.tick
	return plan.spot ~= nil and not plan.hits and Judge.steady_worth(bot, plan.spot, ticks / 60) <= 0
end

-- Drops a plan that events have overtaken, makes a new one, and watches for hazards.
local function look(bot: Bot)
	local data, hits_left = bot.data, Judge.hits_left(bot)
	Senses.look(bot)
	if hits_left ~= data.hits_left then
		data.hits_left, data.plan, data.plan_at, data.solve_at = hits_left, nil, 0, 0
	elseif data.plan and not hits_left and game.tick >= data.plan_at and is_overtaken(bot, data.plan) then
		data.plan = nil
	end
	local awake = data.age > PACES[Skill.of(bot).rank].waking
	if awake and not data.plan and game.tick >= math.max(data.plan_at, data.ready_at) then
		make_plan(bot, hits_left)
	end
	local plan = data.plan
	data.dodge = Dodge.stick(bot, if plan then plan.route else {})
	-- A bot that is running for its life does not stop to think.
	local ready = data.dodge ~= nil or game.tick >= data.ready_at
	if awake and ready and not hits_left and bot.player.loaded and not (plan and plan.hits) then
		local snap = Plans.snap(bot, Hands.lead(bot) + 1, if plan and not data.dodge then plan.worth else 0)
		-- A charge is too rare to spend on whatever passes.
		if snap and (not bot:hud("charge") or (plan and snap.worth >= plan.worth)) then
			Hands.adopt(bot, snap)
		end
	end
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
	if (data.age + player.id) % LOOK == 0 then
		look(bot)
	end
	local hits = if data.plan then Hands.work(bot) else nil
	if hits then
		data.last_hits, data.settled_at, data.solve_at = hits, game.tick + SETTLE, 0
		data.ready_at = game.tick + math.round(PACES[Skill.of(bot).rank].choosing * (0.5 + game.random()))
	end
	local plan = data.plan
	if plan and #plan.route == 0 and plan.stand and data.dodge then
		-- It will have to come back.
		plan.route = { plan.stand }
	end
	bot.move = data.dodge or (if plan then Legs.follow(player, plan.route) else vector.zero)
end

function Brain.on_effect(bot: Bot, effect: string, pos: vector, entity: Entity?)
	remember(bot)
	Tactics.on_effect(bot, effect, pos, entity)
	local hunted = effect == "base:tell" and table.find(game.props.targets or {}, "base:traitor")
	if hunted and entity and game.random() < Skill.of(bot).attention ^ 2 then
		bot.data.suspects[entity] = true
	end
end

return Brain
