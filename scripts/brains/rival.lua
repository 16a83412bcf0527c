--!strict
-- The brain of the PvP modes. It keeps off the lines of those who can fire, and goes for those who cannot.
--
-- It acts on what it saw a reaction time ago, so whoever turns in time makes it miss. Each skill notices more:
--     easy      Only where others are.
--     normal    Who is reloading.
--     hard      Also the rhythm of an enemy's shots. It feints to draw a shot, and dashes onto a line.
--     expert    Also a feint: it does not shoot at someone who may be about to turn back.
local Eyes = require("base:rival_eyes")
local Feet = require("base:rival_feet")
local Trigger = require("base:rival_trigger")

local Rival = {}

function Rival.on_think(bot: Bot)
	if not bot.player.alive then
		bot.data.glances, bot.data.fire_tick, bot.data.path = nil, nil, nil
		return
	end
	local view = Eyes.look(bot)
	if view then
		if not Trigger.is_committed(bot) then
			Feet.step(bot, view)
		end
		Trigger.aim(bot, view)
	end
	Trigger.fire_when_due(bot)
end

return Rival
