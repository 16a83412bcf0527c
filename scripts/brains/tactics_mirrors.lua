--!strict
-- What a cooperative bot knows of mirrors. coop_tactics.lua describes the hooks.
local Tactics = {}

return Tactics
