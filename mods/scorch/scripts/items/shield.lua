--!strict
-- Stops all damage for a while.
local Craft = require("scorch:craft")

local SECONDS = 6

local Shield = {}

function Shield.use(player: Player): boolean
	if Craft.is_shielded(player) then
		return false
	end
	Craft.shield(player, SECONDS)
	game.effect("scorch:shield", player)
	return true
end

return Shield
