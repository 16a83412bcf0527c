--!strict
-- Hears of every touch, and does nothing, so that only the engine's share is timed.
local Toucher = {}

function Toucher.on_touch(_: Bicho) end

return Toucher
