--!strict
-- The bot of each team that is nearest to the ball gets behind it. The others cover their goal.
local Skill = require("base:skill")

local Brain = {}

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

function Brain.on_think(bot: Bot)
	local me = bot.player
	local ball = me.alive
		and (game.tick + me.id) % Skill.delay(bot, THINK_TICKS) == 0
		and game.nearest(me.pos, "ball:ball")
	if not ball then
		return
	end
	local goals: { [boolean]: vector } = {}
	for _, zone in game.zones() do
		goals[zone.name == me.team] = zone.pos
	end
	local ours, theirs = goals[true], goals[false]
	local ahead = game.forecast(ball, 0.25)
	local to_goal, to_ball = theirs - ahead, ball.pos - me.pos

	local push = vec(math.sign(theirs.x - ours.x), 0)
	if math.abs(to_goal.x) < CROSSING_RANGE and math.abs(to_goal.y) > MOUTH then
		push = vec(0, math.sign(to_goal.y))
	end
	local spot = ahead - push * RUN_UP
	if not is_nearest(me, ball) then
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
