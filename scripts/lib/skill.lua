--!strict
-- What each skill means for a brain. The stock game and the bundled games share it.
local Skill = {}

export type Traits = {
	-- From 1 for "easy" to 4 for "expert".
	rank: number,
	-- How long it takes to act on something new. No person does so in under 150 ms, which is 9 ticks.
	reaction_ticks: number,
	-- A shot that it has planned comes up to this many ticks early or late.
	timing_ticks: number,
	-- The chance that it notices a given danger or opening at all.
	attention: number,
}

local TRAITS: { [string]: Traits } = {
	easy = { rank = 1, reaction_ticks = 36, timing_ticks = 12, attention = 0.5 },
	normal = { rank = 2, reaction_ticks = 20, timing_ticks = 6, attention = 0.8 },
	hard = { rank = 3, reaction_ticks = 14, timing_ticks = 3, attention = 0.93 },
	expert = { rank = 4, reaction_ticks = 10, timing_ticks = 1, attention = 1 },
}

function Skill.of(bot: Bot): Traits
	return TRAITS[bot.skill]
end

-- For a brain that was tuned as "normal": each of these gives back its figure unchanged at that skill.

-- Scales a wait, in ticks or thoughts, by the bot's reaction.
function Skill.delay(bot: Bot, normal: number): number
	return math.round(normal * Skill.of(bot).reaction_ticks / TRAITS.normal.reaction_ticks)
end

-- Scales an error, such as the wobble of an aim, by its timing.
function Skill.slip(bot: Bot, normal: number): number
	return normal * (Skill.of(bot).timing_ticks / TRAITS.normal.timing_ticks)
end

-- Scales the chance of seizing an opening by its attention.
function Skill.chance(bot: Bot, normal: number): number
	return math.min(normal * (Skill.of(bot).attention / TRAITS.normal.attention) ^ 2, 1)
end

return Skill
