--!strict
-- What a cooperative bot knows of darkness and gravity. coop_tactics.lua describes the hooks.
local Tactics = {}

return Tactics
