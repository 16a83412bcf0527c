--!strict
-- What a cooperative bot knows of walls, switches and doors. coop_tactics.lua describes the hooks.
local Tactics = {}

return Tactics
