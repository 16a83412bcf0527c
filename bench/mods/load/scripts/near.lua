--!strict
-- Asks for its neighbours on every tick.
local Near = {}

function Near.on_tick(self: Bicho)
	game.near(self.pos, 48, "mote")
end

return Near
