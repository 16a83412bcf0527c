--!strict
-- Glows as it snores. A shot wakes it, and then it stays in plain sight.
local RADIUS, LIT_SECONDS, DARK_SECONDS = 70, 1, 3.5

local Owl = require("base:blinker").new(RADIUS, LIT_SECONDS, DARK_SECONDS)

function Owl.on_hit(self: Bicho)
	self:cancel("shine")
	self:cancel("darken")
	self.light, self.clip = 2 * RADIUS, "woken"
	game.popup("Hoo!", self.pos, "orange")
end

return Owl
