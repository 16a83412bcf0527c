--!strict
-- A simple brain for the cross, which mods build on: stalks an enemy while it can fire, and keeps moving while it cannot.
local Gunner = require("base:gunner")
local Legs = require("base:legs")
local Reaction = require("base:reaction")

local Fighter = {}

-- The chance, on each turn, of a feint. It keeps two bots from mirroring each other, and gives a person a breather.
local FEINT_CHANCE = 0.06
local WANDER_SECONDS = 0.6

function Fighter.on_think(bot: Bot)
	Gunner.fire_when_due(bot)
	local me = bot.player
	if not Legs.is_turn(bot) or not me.alive then
		return
	end
	local target = Gunner.target(bot)
	local seen = Reaction.recall(bot, "target", target and target.pos)
	local aiming = Gunner.aim(bot)
	if Legs.is_busy(bot) or aiming then
		return
	end
	if seen and me.loaded and me.can_fire and game.random() > FEINT_CHANCE then
		Gunner.line_up(bot, seen)
	else
		Legs.wander(bot, WANDER_SECONDS)
	end
end

return Fighter
