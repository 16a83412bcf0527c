--!strict
-- Which gun a player holds, and how many shots it has left. The blaster never runs out.
local Guns = {}

local function show_ammo(player: Player)
	local ammo = player.data.ammo
	player:hud("ammo", if ammo then { at = "bottom_right", text = { "Ammo {1}", ammo }, size = "large" } else nil)
end

-- Without `ammo`, it lasts for ever.
function Guns.give(player: Player, weapon: string, ammo: number?)
	player.weapon, player.data.ammo = weapon, ammo
	show_ammo(player)
end

function Guns.spend(player: Player)
	if player.data.ammo == 1 then
		Guns.give(player, "maze:blaster")
	elseif player.data.ammo then
		player.data.ammo -= 1
		show_ammo(player)
	end
end

return Guns
