--!strict
-- Gives its gun to the first player to touch it.
local Guns = require("maze:guns")

local Crate = {}

function Crate.on_touch(self: Bicho, other: Entity)
	if other.alive then
		Guns.give(other :: Player, self.props.weapon, self.props.ammo)
		self:destroy()
	end
end

return Crate
