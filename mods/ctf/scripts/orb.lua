--!strict
-- The guardian's projectile. It is spent on the first player that it touches.
local Orb = {}

function Orb.on_touch(self: Bicho, player: Entity)
	game.emit("hazard_touched", self, player)
	self:destroy()
end

return Orb
