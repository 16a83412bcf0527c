--!strict
-- What a cooperative bot has noticed. Nothing new counts until its reaction time has passed, and a bot that is less than
-- an expert overlooks some hazards until they are almost upon it.
local Skill = require("base:skill")
local Tactics = require("base:coop_tactics")

local Senses = {}

-- In px: how far it looks for hazards.
local SIGHT = 380
-- In ticks: how long a spell of attention, or a lapse, lasts for one hazard.
local SPELL = 90
-- The share of a skill's inattention that turns into lapses.
local LAPSES = 0.6

-- Notes what is on the screen now. It forgets what has gone, and what it has lost sight of.
function Senses.look(bot: Bot)
	local data, traits = bot.data, Skill.of(bot)
	local before, now = data.noticed or {}, {}
	for _, bicho in game.bichos() do
		local note = before[bicho] or { from = game.tick + traits.reaction_ticks, spell_ends = 0 }
		if game.tick >= note.spell_ends and bicho:is("hazard") then
			note.spell_ends = game.tick + SPELL
			note.overlooked = bicho.vel ~= vector.zero and game.random() < (1 - traits.attention) * LAPSES
		end
		now[bicho] = note
	end
	data.noticed = now

	local glimpses: { { tick: number, dangers: { any } } } = data.glimpses or {}
	glimpses[#glimpses + 1] = { tick = game.tick, dangers = Tactics.dangers(bot) }
	while glimpses[2] and game.tick - glimpses[2].tick >= traits.reaction_ticks do
		table.remove(glimpses, 1)
	end
	data.glimpses = glimpses
end

function Senses.knows(bot: Bot, bicho: Entity): boolean
	local note = bot.data.noticed[bicho]
	return note ~= nil and game.tick >= note.from
end

-- The hazards nearby that it is minding, nearest first.
function Senses.hazards(bot: Bot): { Bicho }
	local minded = {}
	for _, hazard in game.near(bot.player.pos, SIGHT, "hazard") do
		if Senses.knows(bot, hazard) and not bot.data.noticed[hazard].overlooked then
			table.insert(minded, hazard :: Bicho)
		end
	end
	return minded
end

-- The worlds' other dangers as it saw them a reaction ago, and how many seconds ago that was.
function Senses.dangers(bot: Bot): ({ any }, number)
	local glimpse = bot.data.glimpses[1]
	return glimpse.dangers, (game.tick - glimpse.tick) / 60
end

return Senses
