--!strict
-- The bot of each team that is nearest to the ball gets behind it. The others cover their goal.
local Reaction = require("base:reaction")
local Skill = require("base:skill")

local Brain = {}

-- Where it expects the ball to be when it acts, and a moment after that.
type View = { ball: vector, ahead: vector, is_nearest: boolean }

local LEAD_SECONDS = 0.25
local THINK_TICKS = 8
local ALERTNESS = 0.45 -- The chance of taking a shot on each thought.
local IN_LINE = 24 -- Distances are in px.
local RUN_UP = 56
local CROSSING_RANGE, MOUTH = 620, 70 -- This near their goal, a ball this wide of it is played into the middle.
local DASH_RANGE = 220

-- A team-mate who stands still does not count, or an idle one would stall the match.
local function is_nearest(me: Player, ball: Entity): boolean
	for _, other in game.near(ball.pos, vector.magnitude(ball.pos - me.pos), "player") do
		if (other :: Player).team == me.team and (other.id == me.id or other.vel ~= vector.zero) then
			return other.id == me.id
		end
	end
	return true
end

local function glance(bot: Bot): View?
	local me, seconds = bot.player, Reaction.seconds(bot)
	local ball = game.nearest(me.pos, "ball:ball")
	if not ball then
		return nil
	end
	return {
		ball = game.forecast(ball, seconds),
		ahead = game.forecast(ball, seconds + LEAD_SECONDS),
		is_nearest = is_nearest(me, ball),
	}
end

function Brain.on_think(bot: Bot)
	local me = bot.player
	local view: View? = if me.alive then Reaction.look(bot, Skill.delay(bot, THINK_TICKS), glance) else nil
	if not view then
		return
	end
	local goals: { [boolean]: vector } = {}
	for _, zone in game.zones() do
		goals[zone.name == me.team] = zone.pos
	end
	local ours, theirs = goals[true], goals[false]
	local ahead = view.ahead
	local to_goal, to_ball = theirs - ahead, view.ball - me.pos

	local push = vec(math.sign(theirs.x - ours.x), 0)
	if math.abs(to_goal.x) < CROSSING_RANGE and math.abs(to_goal.y) > MOUTH then
		push = vec(0, math.sign(to_goal.y))
	end
	local spot = ahead - push * RUN_UP
	if not view.is_nearest then
		spot = ours + (ahead - ours) * (0.2 + me.id % 3 * 0.15)
	elseif vector.dot(to_ball, push) < 0 then -- On the wrong side, it goes round the ball.
		local side = vec(push.y, push.x)
		spot += side * RUN_UP * (if vector.dot(side, to_ball) > 0 then -1 else 1)
	end
	local way = spot - me.pos
	bot.move = if vector.magnitude(way) < IN_LINE / 2 then vector.zero else game.heading(game.angle(way))
	local alertness = Skill.chance(bot, ALERTNESS)
	bot:hold("dash", vector.magnitude(way) > DASH_RANGE and game.random() < alertness)

	local forward = math.abs(to_ball.y) < IN_LINE and to_ball.x * to_goal.x > 0
	local inward = math.abs(to_ball.x) < IN_LINE and to_ball.y * to_goal.y > 0
	bot:hold("fire", (forward or inward) and game.random() < alertness)
end

return Brain
