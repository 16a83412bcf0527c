--!strict
-- Prey that flashes.
local RADIUS, LIT_SECONDS, DARK_SECONDS = 70, 0.7, 2.8

local Firefly = require("base:blinker").new(RADIUS, LIT_SECONDS, DARK_SECONDS)
Firefly.on_hit = require("base:prey").on_hit

return Firefly
