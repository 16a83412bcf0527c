--!strict
-- A meteor destroys it, and is spent.
local Cottage = {}

function Cottage.on_touch(self: Bicho, other: Entity)
	if other.alive and other:is("base:meteor") then
		(other :: Bicho):destroy(true)
		self:destroy()
	end
end

return Cottage
