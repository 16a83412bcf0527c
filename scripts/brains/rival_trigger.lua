--!strict
-- When the PvP brain fires: as it expects an enemy to cross one of its beams, give or take its timing.
local Legs = require("base:legs")
local Skill = require("base:skill")

local Trigger = {}

-- The parts of a glance that it reads. "base:rival_eyes" explains them.
type Foe = { pos: vector, vel: vector, armed_at: number, guarded: boolean }
type View = { foes: { Foe }, from: vector, bank_shot: boolean, power_shot: boolean }

local NOTICES_FEINTS = 4
-- It aims this far inside the edge of what it could hit.
local MARGIN = 3
-- A shot that it foresaw holds only within this many px of where it meant to be.
local OFF_COURSE = 8
-- It spends a shot on a shield only while no enemy is this near to lining up.
local LEISURE = 150
local FEINT_GAP = 24
local AXES = { vec(1, 0), vec(0, 1) }

-- The ticks until a gap that changes at this rate is within `reach`, or nil if it never will be.
local function ticks_to_close(gap: number, rate: number, reach: number): number?
	if math.abs(gap) <= reach then
		return 0
	end
	return if gap * rate < 0 then math.ceil((math.abs(gap) - reach) / math.abs(rate)) else nil
end

-- Someone who is armed, and walks at a line from afar, may be drawing a shot. `gap` is from the bot to them.
local function may_be_feinting(foe: Foe, across: vector, gap: number): boolean
	return foe.armed_at == 0 and vector.dot(foe.vel, across) * gap < 0 and math.abs(gap) > FEINT_GAP
end

local function ticks_to_line(bot: Bot, foe: Foe, horizon: number): number?
	local me = bot.player
	local vel = bot.data.stride or vector.zero
	local reach = (me.size.x + me.beam_width) / 2 - MARGIN
	local soonest: number? = nil
	for _, across in AXES do
		local gap = vector.dot(foe.pos - me.pos, across)
		local ticks = ticks_to_close(gap, vector.dot(foe.vel - vel, across), reach)
		local wary = Skill.of(bot).rank >= NOTICES_FEINTS and may_be_feinting(foe, across, gap)
		if ticks and ticks <= (soonest or horizon) and not wary then
			local here, there = me.pos + vel * ticks, foe.pos + foe.vel * ticks
			if Legs.is_clear(here, there + across * vector.dot(here - there, across)) then
				soonest = ticks
			end
		end
	end
	return soonest
end

local function is_at_leisure(me: Player, view: View): boolean
	for _, foe in view.foes do
		local apart = vector.abs(foe.pos - me.pos)
		if math.min(apart.x, apart.y) < LEISURE then
			return false
		end
	end
	return true
end

-- Whether a shot is on its way, when the bot should hold its course.
function Trigger.is_committed(bot: Bot): boolean
	return bot.data.fire_tick ~= nil
end

function Trigger.aim(bot: Bot, view: View)
	local me, traits = bot.player, Skill.of(bot)
	if bot.data.fire_tick or not (me.loaded and me.can_fire) or game.random() > traits.attention then
		return
	end
	local soonest: number? = nil
	for _, foe in view.foes do
		soonest = not foe.guarded and ticks_to_line(bot, foe, soonest or Legs.THINK_TICKS) or soonest
	end
	local is_on_course = vector.magnitude(me.pos - view.from) < OFF_COURSE
	if not soonest and is_on_course and (view.bank_shot or (view.power_shot and is_at_leisure(me, view))) then
		soonest = 0
	end
	if soonest then
		local slip = (game.random() - game.random()) * traits.timing_ticks
		bot.data.fire_tick = game.tick + soonest - 1 + math.round(slip)
	end
end

-- Call it on every tick. It fires the shot that `aim` planned, unless a skull is in line.
function Trigger.fire_when_due(bot: Bot)
	local me, due = bot.player, bot.data.fire_tick
	if not due or game.tick < due then
		return
	end
	bot.data.fire_tick = nil
	for _, hit in game.would_hit(me, game.forecast(me, 1 / 60), 1 / 60) do
		if hit:is("base:skull") then
			return
		end
	end
	bot:press("fire")
end

return Trigger
