--!strict
-- Flies a ship for a bot. Twice a second it picks a heading: away from a crash, toward a crate, or at a rival.
local Aim = require("scorch:aim")
local Skill = require("base:skill")

local PLAN_TICKS = 32
-- How far off it may aim, in degrees.
local SLOPPINESS = 5
local CRUISE_SPEED = 130
local FIRING_RANGE, CRATE_RANGE = 480, 240

type Plan = { heading: number, thrust: boolean, fire: boolean, ends: number }

local Pilot = {}

-- The way out of a coming crash, if there is one.
local function escape(me: Player): vector?
	local ahead = me.pos + me.vel * 1.1 + game.gravity(me.pos) * 0.6
	local stop, blocked = game.raycast(me.pos, ahead)
	if blocked and game.tile(stop + vector.normalize(ahead - me.pos) * 3) then
		return -game.gravity(me.pos) - me.vel * 0.5
	end
	for _, rock in game.near((me.pos + ahead) / 2, 45, "asteroid") do
		if rock.size.x > 64 then
			return me.pos - rock.pos
		end
	end
	return nil
end

-- The angle that meets a moving rival, allowing for the pull halfway there.
local function lead(me: Player, rival: Entity, distance: number): number
	local to = rival.pos - me.pos
	if me.weapon == "scorch:laser" then
		return game.angle(to + (rival.vel - me.vel) * 0.25)
	end
	local seconds = distance / Aim.SHOT_SPEED
	local drop = (game.gravity(me.pos + to / 2) - game.gravity(rival.pos)) * seconds * seconds / 2
	return game.angle(to + (rival.vel - me.vel) * (seconds + 0.25) - drop)
end

-- The push that sets it cruising toward a point, round the side of whatever is in the way.
local function approach(me: Player, pos: vector, blocked: boolean): vector
	local heading = game.angle(pos - me.pos) + (if blocked then 55 else 0)
	return game.heading(heading) * CRUISE_SPEED - me.vel - game.gravity(me.pos) * 0.5
end

local function make_plan(bot: Bot): Plan
	local me = bot.player
	local ends = game.tick + PLAN_TICKS + math.random(0, 8)
	local push = escape(me)
	local crate = game.near(me.pos, CRATE_RANGE, "scorch:crate")[1]
	local rival, distance = Aim.nearest_rival(me.pos, me)
	if not push and crate and distance > 200 then
		push = approach(me, crate.pos, false) + crate.vel
	elseif not push and rival then
		local _, blocked = game.raycast(me.pos, rival.pos)
		if distance < FIRING_RANGE and (not blocked or me.weapon == "scorch:driller") then
			local heading = lead(me, rival, distance) + (math.random() * 2 - 1) * Skill.slip(bot, SLOPPINESS)
			return { heading = heading, thrust = false, fire = true, ends = ends }
		end
		push = approach(me, rival.pos, blocked)
	end
	if not push or vector.magnitude(push) < 40 then
		return { heading = me.aim, thrust = false, fire = false, ends = ends }
	end
	-- A ship that is walled in shoots its way out.
	local walled_in = vector.magnitude(me.vel) < 15 and game.tile(me.pos + game.heading(me.aim) * 40) ~= nil
	return { heading = game.angle(push), thrust = true, fire = walled_in, ends = ends }
end

function Pilot.steer(bot: Bot)
	local me = bot.player
	local plan: Plan? = bot.data.plan
	if not plan or game.tick >= plan.ends then
		plan = make_plan(bot)
		bot.data.plan = plan
	end
	assert(plan)

	local turn = Aim.turn(me.aim, plan.heading)
	local lined_up = math.abs(turn) < 3
	bot.move = if lined_up then vec(0, if plan.thrust then -1 else 0) else vec(math.sign(turn), 0)
	if lined_up and plan.fire and me.loaded and me.can_fire then
		bot:press("fire")
	end
end

return Pilot
