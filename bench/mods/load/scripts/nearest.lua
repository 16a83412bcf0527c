--!strict
-- Asks for its nearest neighbour on every tick.
local Nearest = {}

function Nearest.on_tick(self: Bicho)
	game.nearest(self.pos, "mote", self)
end

return Nearest
