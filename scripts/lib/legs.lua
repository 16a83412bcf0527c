--!strict
-- Walking, for the brain of an avatar with `Walk` controls. The stick stays on whole steps, which cost least traffic.
local Reaction = require("base:reaction")

local Legs = {}

-- How often a brain that uses these should think.
Legs.THINK_TICKS = 6

-- An axis counts as reached within half of what a fast walker covers between two thoughts.
local SLACK = 15
local PATH_TICKS = 90
local STRIDE_SECONDS = 0.2
local WALL_RANGE = 64
local WATCH_RANGE, DODGE_RANGE = 260, 80
local DODGE_SECONDS = 0.15

local function step(offset: number): number
	return if math.abs(offset) > SLACK then math.sign(offset) else 0
end

local function stick_for(offset: vector): vector
	return vec(step(offset.x), step(offset.y))
end

-- Whether it is this bot's turn to think. Turns are spread over the ticks.
function Legs.is_turn(bot: Bot): boolean
	return (game.tick + bot.player.id) % Legs.THINK_TICKS == 0
end

-- Whether no wall stands between two points.
function Legs.is_clear(from: vector, to: vector): boolean
	local _, blocked = game.raycast(from, to)
	return not blocked
end

-- Leaves the stick as it is, and makes `is_busy` true, for this long.
function Legs.keep_going(bot: Bot, seconds: number)
	bot.data.busy_until, bot.data.path = game.tick + seconds * 60, nil
end

-- Keeps going in a random direction, or the opposite one if a wall is near.
function Legs.wander(bot: Bot, seconds: number)
	local heading = game.heading(45 * game.random(8))
	if not game.is_free(bot.player.pos + heading * WALL_RANGE, bot.player.size.x) then
		heading = -heading
	end
	bot.move = vec(math.round(heading.x), math.round(heading.y))
	Legs.keep_going(bot, seconds)
end

-- The stick that leads away from a hazard that will be near, and closing in, by the time that the bot reacts.
local function way_to_dodge(bot: Bot): vector?
	local me, seconds = bot.player, Reaction.seconds(bot, Legs.THINK_TICKS)
	for _, hazard in game.near(me.pos, WATCH_RANGE, "hazard") do
		local away = game.forecast(me, seconds) - game.forecast(hazard, seconds)
		if vector.magnitude(away) < DODGE_RANGE + hazard.size.x / 2 and vector.dot(hazard.vel - me.vel, away) > 0 then
			return vector.sign(away - hazard.vel * DODGE_SECONDS)
		end
	end
	return nil
end

-- Call it first on every turn. Returns true while the legs are taken: dodging a hazard, wandering, or getting unstuck.
function Legs.is_busy(bot: Bot): boolean
	local pos, data = bot.player.pos, bot.data
	local stuck = pos == data.last_pos and bot.move ~= vector.zero
	data.last_pos = pos

	local dodge = Reaction.recall(bot, "dodge", way_to_dodge(bot))
	if stuck then
		Legs.wander(bot, 0.2)
	elseif dodge then
		bot.move = dodge
		data.busy_until = game.tick + 2 * Legs.THINK_TICKS
	end
	return game.tick < (data.busy_until or 0)
end

-- Heads straight for a point, and does not think again for a moment.
function Legs.head_for(bot: Bot, goal: vector)
	bot.move = stick_for(goal - bot.player.pos)
	Legs.keep_going(bot, STRIDE_SECONDS)
end

-- Walks to a point around walls. It looks for a path seldom, so it follows a moving goal with some delay.
function Legs.walk_to(bot: Bot, goal: vector)
	local me, data = bot.player, bot.data
	if not data.path or #data.path == 0 or game.tick >= data.path_until then
		-- A wider body keeps clear of corners, where there is room for one.
		data.path = game.path(me.pos, goal, me.size.x + 2 * SLACK) or game.path(me.pos, goal, me.size.x) or { goal }
		data.path_until = game.tick + PATH_TICKS
	end
	while data.path[1] and stick_for(data.path[1] - me.pos) == vector.zero do
		table.remove(data.path, 1)
	end
	bot.move = stick_for((data.path[1] or goal) - me.pos)
end

return Legs
