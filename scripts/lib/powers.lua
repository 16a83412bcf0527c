--!strict
-- The power-ups that a bicho's prop `power` names. They last until death, and a second of a kind adds nothing.
--
-- A mode that uses them declares the params that BOOSTS names, uses "base:shield", and calls `clear` in `on_spawn`.
local Shield = require("base:shield")

local Powers = {}

-- Each multiplies a field of the player by a param of the mode.
local BOOSTS: { [string]: { [string]: string } } = {
	speed = { field = "speed", param = "speed_boost", icon = "base:bolt", text = "Speed" },
	reload = { field = "reload", param = "reload_boost", icon = "base:clock", text = "Fast reload" },
	width = { field = "beam_width", param = "width_boost", icon = "base:star", text = "Wide beams" },
}

-- Forgets a player's powers. `spawn` resets the fields that they changed.
function Powers.clear(player: Player)
	for power in player.data.powers or {} do
		player:hud(`power_{power}`, nil)
	end
	player.data.powers = {}
end

-- Gives a living player "shield", "speed", "reload" or "width". Any other power is left to the mod that made it up.
function Powers.give(mode: Mode, player: Player, power: string)
	local boost = BOOSTS[power]
	if power == "shield" and not Shield.has_armour(player) then
		Shield.armour(player)
		player:sound("base:pickup")
	elseif boost and not player.data.powers[power] then
		local fields = player :: any
		fields[boost.field] *= mode.props[boost.param]
		player.data.powers[power] = true
		player:hud(`power_{power}`, { at = "bottom_left", icon = boost.icon, text = boost.text, size = "small" })
		player:sound("base:pickup")
	end
end

return Powers
