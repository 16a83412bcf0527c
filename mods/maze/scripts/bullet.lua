--!strict
-- Wounds the first player that it meets, other than its owner.
local Bullet = {}

function Bullet.on_touch(self: Bicho, other: Entity)
	local owner = self.owner
	if other == owner or not other.alive then
		return
	end
	if other:damage(self.props.damage, owner, self) then
		local victim = other :: Player
		victim:sound("maze:wound")
		if owner then
			owner:sound("maze:hit")
		end
	end
	self:destroy()
end

return Bullet
