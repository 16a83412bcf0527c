--!strict
-- The work of Luanti's `chase`: reads the position, normalises toward a moving point, and sets the velocity.
local Chaser = {}

function Chaser.on_tick(self: Bicho)
	local point: vector = game.data.point
	local toward = point - self.pos
	self.vel = toward * (120 / (vector.magnitude(toward) + 0.001))
end

return Chaser
