--!strict
-- Holds a pack of something from the shop, for whoever gets there first.
local Arsenal = require("scorch:arsenal")
local Wares = require("scorch:wares")

local Crate = {}

function Crate.on_touch(self: Bicho, other: Entity)
	local player, wares = other :: Player, Wares.all()
	local ware = wares[math.random(#wares)]
	Arsenal.add_pack(player, ware.id)
	Arsenal.show(player)
	game.popup({ "{1} × {2}", { ware.title }, ware.count }, self.pos, player.color)
	game.effect("base:pickup", self)
	self:destroy()
end

return Crate
