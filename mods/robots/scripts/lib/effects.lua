--!strict
-- What skills and items can do, by the `kind` that their data files name.
-- In a battle a robot has `data.status`, and `foe` is the other robot.
local Robot = require("robots:robot")

local Effects = {}

local BOOST = 1.6
local BURN = 0.4 -- times the power of whoever lit it, each turn

local function announce(robot: Entity, text: Text, color: string)
	game.popup(text, robot.pos - vec(0, 28), color)
end

-- Takes hull from `foe` on behalf of `user`, and returns the points taken.
local function wound(user: any, foe: Entity, amount: number): number
	local points = math.max(1, math.round(amount))
	announce(foe, { "-{1}", points }, "#ffe0e4")
	foe:damage(points, if user:is("player") then user else nil)
	return points
end

local function force(user: Entity, times: number): number
	local boost = if user.data.status.boost > 0 then BOOST else 1
	return Robot.power(user) * times * boost * user.data.battle.data.heat * (0.9 + 0.2 * game.random())
end

-- A blow that heeds the foe's guard and spikes. Returns the points taken.
local function blow(user: Entity, times: number, foe: Entity): number
	local status, amount = foe.data.status, force(user, times)
	if status.guard > 0 then
		game.effect("robots:block", foe)
	end
	local points = wound(user, foe, amount * (1 - status.guard))
	if status.spikes > 0 and foe.alive then
		wound(foe, user, amount * status.spikes)
	end
	return points
end

Effects.damage = blow

function Effects.pierce(user: Entity, times: number, foe: Entity)
	wound(user, foe, force(user, times))
end

function Effects.drain(user: Entity, times: number, foe: Entity)
	local points = blow(user, times, foe)
	if user.alive then
		Effects.repair(user, points / 2 / user.max_health)
	end
end

function Effects.burn(_: Entity, turns: number, foe: Entity)
	if foe.data.status.guard == 0 then
		foe.data.status.burn = turns
	end
end

-- One turn of a burn. The battle applies it to a burning foe as each turn ends.
function Effects.scald(user: Entity, _: number, foe: Entity)
	game.effect("robots:flames", foe)
	wound(user, foe, Robot.power(user) * BURN)
end

function Effects.stun(_: Entity, moves: number, foe: Entity)
	if foe.data.status.guard == 0 then
		foe.data.status.stun = moves
	end
end

function Effects.sap(_: Entity, energy: number, foe: Entity)
	if foe.data.status.guard == 0 then
		Robot.charge(foe, -energy)
	end
end

function Effects.guard(user: Entity, share: number)
	user.data.status.guard = share
end

function Effects.spikes(user: Entity, share: number)
	user.data.status.spikes = share
end

function Effects.boost(user: Entity, turns: number)
	user.data.status.boost = turns + 1 -- the turn spent on it does not count
end

function Effects.escape(user: Entity, chance: number)
	if game.random() < chance then
		announce(user, "Escaped", "white")
		user.data.battle:destroy()
	else
		announce(user, "No way out", "white")
	end
end

function Effects.repair(user: Entity, share: number)
	announce(user, { "+{1}", Robot.repair(user, share) }, "#6dff9c")
end

function Effects.charge(user: Entity, energy: number)
	Robot.charge(user, energy)
end

function Effects.haste(user: Entity, seconds: number)
	user.data.hasty_until = game.tick + seconds * 60
end

function Effects.cloak(user: Entity, seconds: number)
	Robot.protect(user, seconds)
end

function Effects.recall(user: Entity)
	user.pos = user.data.pad.pos
end

function Effects.power(user: Entity, share: number)
	user.data.upgrades.power += share
end

function Effects.hull(user: Entity, share: number)
	local missing = user.max_health - user.health
	user.data.upgrades.hull += share
	Robot.refit(user)
	user.health -= missing
end

return Effects
