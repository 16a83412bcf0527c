--!strict
-- Restores health.
local HEALTH = 60

local Repair = {}

function Repair.use(player: Player): boolean
	if player.health >= player.max_health then
		return false
	end
	player.health = math.min(player.health + HEALTH, player.max_health)
	game.effect("scorch:repair", player)
	return true
end

return Repair
