--!strict
-- The brain: runs for whichever flag needs it, shoots what comes into line, and hooks along open stretches.
local Fighter = require("base:fighter")
local Gunner = require("base:gunner")
local Legs = require("base:legs")
local Reaction = require("base:reaction")

local Runner = {}

-- A hook is worth throwing if it saves this much walking.
local MIN_HOOK_GAIN = 200

local function distance(a: vector, b: vector): number
	return vector.magnitude(a - b)
end

-- The flag to make for, or nil when a friend has theirs and ours is safe.
local function choose_flag(me: Player): Bicho?
	local ours = game.bichos(`{me.team}_flag`)[1]
	local theirs = game.bichos(if me.team == "red" then "blue_flag" else "red_flag")[1]
	if not (ours and theirs) then
		return nil
	end
	-- A dropped flag has an aura.
	local ours_is_away = ours.parent ~= nil or ours.aura ~= nil
	if theirs.parent then
		return if theirs.parent.id == me.id or ours_is_away then ours else nil
	end
	return if ours_is_away and distance(me.pos, ours.pos) < distance(me.pos, theirs.pos) then ours else theirs
end

local function hook_toward(bot: Bot, goal: vector)
	local me, hook = bot.player, bot:hud("hook")
	if not hook or hook.countdown or bot.move == vector.zero or game.angle(bot.move) ~= me.aim then
		return
	end
	local tip, caught = game.raycast(me.pos, me.pos + game.heading(me.aim) * game.props.hook_range)
	if caught and distance(me.pos, goal) - distance(tip, goal) > MIN_HOOK_GAIN then
		bot:press("grapple")
		Legs.keep_going(bot, game.props.hook_flight + distance(me.pos, tip) / game.props.hook_speed)
	end
end

function Runner.on_think(bot: Bot)
	Gunner.fire_when_due(bot)
	local me = bot.player
	if not Legs.is_turn(bot) or not me.alive then
		return
	end
	local chosen = choose_flag(me)
	local flag =
		Reaction.recall(bot, "flag", chosen and { pos = (chosen.parent or chosen).pos, carried = chosen.parent ~= nil })
	if not flag or not me.can_fire then
		Fighter.on_think(bot)
		return
	end
	local aiming = Gunner.aim(bot)
	if Legs.is_busy(bot) or aiming then
		return
	elseif flag.carried then
		Gunner.line_up(bot, flag.pos)
	else
		Legs.walk_to(bot, flag.pos)
		hook_toward(bot, flag.pos)
	end
end

return Runner
