--!strict
-- Gives a hunter what the props `dash` and `dark` ask for, by swapping the avatar. Any other avatar is left alone.
local Outfit = {}

-- Call it first in `on_spawn`, since a new avatar resets the player's fields.
function Outfit.dress(mode: Mode, player: Player)
	if player.avatar == "base:hunter" and (mode.props.dash or mode.props.dark) then
		player.avatar =
			`base:{if mode.props.dark then "blackout_" else ""}{if mode.props.dash then "dasher" else "hunter"}`
	end
end

return Outfit
