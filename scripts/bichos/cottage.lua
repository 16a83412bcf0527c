--!strict
-- A meteor damages it, and is spent.
local Cottage = {}

function Cottage.on_touch(self: Bicho, other: Entity)
	if other.alive and other:is("base:meteor") then
		(other :: Bicho):destroy()
		self:damage(1)
	end
end

return Cottage
