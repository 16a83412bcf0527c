--!strict
-- The skill of a bot, for an engine that may not have skills yet.
local Skill = require("base:skill")
return {
	of = function(bot: Bot): any
		local known, traits = pcall(Skill.of, bot)
		return if known and traits then traits else Skill.of({ skill = "expert" })
	end,
}
