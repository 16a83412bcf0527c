--!strict
-- Heals a wounded player by one, then moves elsewhere.
local Heart = {}

function Heart.on_touch(self: Bicho, other: Entity)
	if other.health < other.max_health then
		other.health += 1
		game.effect("pickup", self.pos, "pink")
		self.pos = game.random_place(64)
	end
end

return Heart
