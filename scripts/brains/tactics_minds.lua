--!strict
-- What a cooperative bot knows of bichos with minds. coop_tactics.lua describes the hooks.
local Tactics = {}

return Tactics
