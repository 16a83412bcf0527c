--!strict
-- Heals the first wounded player to touch it.
local Medkit = {}

function Medkit.on_touch(self: Bicho, other: Entity)
	if other.alive and other.health < other.max_health then
		other.health = math.min(other.health + self.props.heals, other.max_health)
		self:destroy()
	end
end

return Medkit
