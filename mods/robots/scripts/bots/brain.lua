--!strict
-- A bot gathers, picks fights that it can win, goes home to mend, and challenges the overseer once it is strong.
local Route = require("robots:route")
local Skill = require("base:skill")
local Tactics = require("robots:tactics")

local Brain = {}

local THINK = 8 -- ticks
local PLAN = 40 -- ticks between looks around
local SIGHT = 620 -- px, about what a person's screen shows
local BOLD_RANK = 6

-- How much the bot wants to reach something that it can see.
local function appeal(bot: Bot, thing: Entity): number
	local hull, energy = Tactics.reserves(bot)
	if thing:is("robots:chest") then
		return 3
	elseif thing:is("robots:cell") then
		return 0.3 + 3 * (1 - energy)
	elseif bot.data.bold then
		return 0 -- it saves itself for the overseer
	elseif thing ~= bot.player and thing.shootable and (thing:is("hunter") or thing:is("player")) then
		local lead = Tactics.rank(bot) - (tonumber(thing.label) or 1)
		local edge = hull - thing.health / thing.max_health + 0.25 * lead + (if thing:is("hunter") then 0.5 else 0.1)
		return if edge > 0 then 2 / (1 + math.max(0, lead)) else 0
	end
	return 0
end

local function choose_target(bot: Bot): Entity?
	local pos, best, most = bot.player.pos, nil, 0
	for _, thing in game.near(pos, SIGHT) do
		local loyalty = if thing == bot.data.target then 1.5 else 1
		local want = appeal(bot, thing) * loyalty / (150 + vector.magnitude(thing.pos - pos))
		if want > most then
			best, most = thing, want
		end
	end
	return best
end

local function plan(bot: Bot)
	local data, overseer = bot.data, game.bichos("overseer")[1]
	local hull, energy = Tactics.reserves(bot)
	data.bold = overseer ~= nil and Tactics.rank(bot) >= BOLD_RANK
	data.mending = hull < (if data.mending then 0.95 elseif data.bold then 0.8 else 0.4)
	data.challenging = data.bold and not data.mending and energy > 0.7 and overseer.shootable
	data.target = if data.mending then nil elseif data.challenging then overseer else choose_target(bot)
	if game.tick >= (data.next_rummage or 0) then
		data.next_rummage = game.tick + game.random(300, 600)
		bot:press(if game.random() < 0.6 then "items" else "skills")
	end
end

local function roam(bot: Bot)
	local data, player = bot.data, bot.player
	if game.tick >= (data.next_plan or 0) or (data.target and not data.target.alive) then
		data.next_plan = game.tick + Skill.delay(bot, PLAN)
		plan(bot)
	end
	local target = data.target
	local goal = if data.mending then data.home elseif target then target.pos else Route.wander(data, player)
	local distance = vector.magnitude(goal - player.pos)
	bot.move = if data.mending and distance < 40 then vec(0, 0) else Route.heading(data, player, goal)
	if target and target.shootable and table.find(game.would_hit(player), target) then
		bot:press("fire")
	end
end

-- It takes about as long over a turn as a person does.
local function answer(bot: Bot, menu: Menu)
	local data = bot.data
	local pause = if menu.id == "battle" and not data.rummaged then Skill.delay(bot, game.random(50, 130)) else 0
	data.answer_at = data.answer_at or game.tick + pause
	if game.tick >= data.answer_at then
		data.answer_at = nil
		bot:choose(Tactics.pick(bot, menu))
	end
end

function Brain.on_think(bot: Bot)
	local player = bot.player
	if (game.tick + player.id) % THINK ~= 0 or not player.alive then
		return
	end
	bot.data.home = bot.data.home or player.pos
	local menu = bot:menu()
	if menu then
		answer(bot, menu)
	end
	if player.can_move then
		roam(bot)
	else
		bot.move = vec(0, 0)
	end
end

return Brain
