--!strict
-- Drives a tank for a bot: move a little, stop, lay the gun, fire.
local Aim = require("scorch:aim")
local Skill = require("base:skill")

-- How far off it may aim, in degrees.
local SLOPPINESS = 3.5
local CRATE_RANGE = 260
local PATIENCE_TICKS = 240

type Plan = { drive: number, stop_at: number, aim_at: number, angle: number? }

local Gunner = {}

-- The low and the high angle at which a shot of this speed reaches `to`, or the angle of its longest throw.
local function arcs(to: vector, speed: number, gravity: number): { number }
	local across, square = math.max(math.abs(to.x), 1), speed * speed
	local slack = square * square - gravity * (gravity * across * across - 2 * to.y * square)
	local angles = {}
	for _, sign in if slack >= 0 then { -1, 1 } else { 0 } do
		local rise = math.max(math.deg(math.atan2(square + sign * math.sqrt(math.abs(slack)), gravity * across)), 0)
		table.insert(angles, if to.x > 0 then 360 - rise else 180 + rise)
	end
	return angles
end

-- How near a shot comes to the rival. One that would go off in the gunner's face counts as a wide miss.
local function miss_by(me: Player, rival: Entity, vel: vector): number
	local nearest = math.huge
	local shot = if me.weapon == "scorch:driller" then "scorch:driller" else "scorch:shell"
	local path = game.trajectory(shot, me.pos, vel, 5)
	for _, point in path do
		nearest = math.min(nearest, vector.magnitude(point - rival.pos))
	end
	return nearest + (if vector.magnitude(path[#path] - me.pos) < 60 then 300 else 0)
end

-- The angle to fire at, and whether softly. Of the shots that land, it prefers the one that needs the least turning.
local function solve(me: Player, rival: Entity, aim: number): (number, boolean)
	local to = rival.pos - me.pos
	if me.weapon == "scorch:laser" then
		return game.angle(vec(to.x, math.min(to.y, -1))), false
	end
	local best, softly, least = aim, false, math.huge
	for _, soft in { true, false } do
		local speed = Aim.SHOT_SPEED * (if soft then game.props.soft_share else 1)
		for _, angle in arcs(to, speed, game.gravity(me.pos).y) do
			local cost = math.max(miss_by(me, rival, game.heading(angle) * speed), 25) + math.abs(angle - aim) / 4
			if cost < least then
				best, softly, least = angle, soft, cost
			end
		end
	end
	return best, softly
end

-- Toward a crate that is near, toward a rival who is far, away from one who is too close; or else as it pleases.
local function plan_move(me: Player): Plan
	local drive, ticks = math.random(-1, 1), math.random(20, 50)
	local crate = game.near(me.pos, CRATE_RANGE, "scorch:crate")[1]
	local rival, distance = Aim.nearest_rival(me.pos, me)
	if crate then
		drive, ticks = math.sign(crate.pos.x - me.pos.x), 80
	elseif rival and (distance > 700 or distance < 70) then
		drive, ticks = math.sign(rival.pos.x - me.pos.x) * math.sign(distance - 100), 70
	end
	return { drive = drive, stop_at = game.tick + ticks, aim_at = game.tick + ticks + 35 }
end

function Gunner.steer(bot: Bot)
	local me = bot.player
	local plan: Plan = bot.data.plan or plan_move(me)
	bot.data.plan = plan
	if game.tick < plan.aim_at then
		bot.move = vec(if game.tick < plan.stop_at then plan.drive else 0, 0)
		return
	end

	local aim = if me.aim < 90 then me.aim + 360 else me.aim
	if not plan.angle then
		local rival = Aim.nearest_rival(me.pos, me)
		local angle, soft = aim, false
		if rival then
			angle, soft = solve(me, rival, aim)
		end
		local slip = (math.random() * 2 - 1) * Skill.slip(bot, SLOPPINESS)
		plan.angle = math.clamp(angle + slip, 180, 360)
		bot:hold("soft", soft)
	end

	local turn = plan.angle :: number - aim
	if math.abs(turn) > 0.8 and game.tick < plan.aim_at + PATIENCE_TICKS then
		bot.move = vec(0, math.sign(turn))
		return
	end
	bot.move = vector.zero
	if me.loaded and me.can_fire then
		bot:press("fire")
		bot.data.plan = nil
	end
end

return Gunner
