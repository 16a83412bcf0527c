--!strict
-- The brain of the PvP modes. It keeps off the lines of those who can fire, and goes for those who cannot.
--
-- It acts on what it saw a reaction time ago, so whoever turns in time makes it miss. Each skill notices more:
--     easy      Only where others are. Now and then it stands and stares, which gives a child a chance.
--     normal    Who is reloading, how they tend to move, and where a mirror would send their beam.
--     hard      Also the rhythm of an enemy's shots. It feints to draw a shot, and dashes onto a line.
--     expert    Also a feint: it does not shoot at someone who may be about to turn back.
local Eyes = require("base:rival_eyes")
local Feet = require("base:rival_feet")
local Reaction = require("base:reaction")
local Trigger = require("base:rival_trigger")

local Rival = {}

-- The chance, on each glance, that an easy bot stops to stare, and for how many ticks.
local STARE_CHANCE, STARE_TICKS = 0.04, 60

local function is_staring(bot: Bot): boolean
	local data = bot.data
	if bot.skill == "easy" and game.tick >= (data.stare_until or 0) and game.random() < STARE_CHANCE then
		data.stare_until, data.stride, bot.move = game.tick + STARE_TICKS, vector.zero, vector.zero
	end
	return game.tick < (data.stare_until or 0)
end

function Rival.on_think(bot: Bot)
	if not bot.player.alive then
		bot.data.fire_tick, bot.data.path = nil, nil
		Reaction.forget(bot)
		return
	end
	local view = Eyes.look(bot)
	if view and not is_staring(bot) then
		if not Trigger.is_committed(bot) then
			Feet.step(bot, view)
		end
		Trigger.aim(bot, view)
	end
	Trigger.fire_when_due(bot)
end

return Rival
