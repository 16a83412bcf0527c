--!strict
-- Moves the player far from everyone.
local Craft = require("scorch:craft")

local Warp = {}

function Warp.use(player: Player): boolean
	game.effect("scorch:warp", player.pos, player.color)
	Craft.put(player, Craft.far_place())
	return true
end

return Warp
