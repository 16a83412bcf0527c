--!strict
-- The brain of the PvP modes: stalks the nearest enemy while it can fire, and keeps moving while it cannot.
local Gunner = require("base:gunner")
local Legs = require("base:legs")

local Fighter = {}

local NEARBY = 400
local TARGET_TICKS = 60

-- Looks about once a second, and searches the whole arena only when it has nobody to chase.
local function choose_target(bot: Bot): Player?
	local me, data = bot.player, bot.data
	if data.target and not data.target.alive then
		data.target = nil
	end
	if game.tick >= (data.target_until or 0) then
		data.target_until = game.tick + TARGET_TICKS
		data.target = Gunner.nearest_enemy(me, NEARBY)
			or data.target
			or Gunner.nearest_enemy(me, vector.magnitude(game.size))
	end
	return data.target
end

function Fighter.on_think(bot: Bot)
	Gunner.fire_when_due(bot)
	local me = bot.player
	if not Legs.is_turn(bot) or not me.alive then
		return
	end
	local aiming = Gunner.aim(bot)
	if Legs.is_busy(bot) or aiming then
		return
	end
	local target = choose_target(bot)
	if target and me.loaded and me.can_fire then
		Gunner.stalk(bot, target)
	else
		Legs.wander(bot, 0.5)
	end
end

return Fighter
