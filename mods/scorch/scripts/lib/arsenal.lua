--!strict
-- What a player owns: choosing it, spending it and showing it. `data.stock` counts each ware by its id.
local Wares = require("scorch:wares")

local SHELL = "scorch:shell"

local Arsenal = {}

local function show_weapon(player: Player, key: string, id: string, text: Text)
	local chosen = player.data.weapon == id
	local size, color = if chosen then "normal" else "small", if chosen then "yellow" else "#ffffffb0"
	player:hud(key, { at = "top_left", text = text, size = size, color = color })
end

-- Redraws the player's money, weapons and items.
function Arsenal.show(player: Player)
	player:hud("money", { at = "top_left", icon = "base:coin", text = { "${1}", player.data.money } })
	show_weapon(player, "weapon", SHELL, "Shell")
	for index, ware in Wares.all() do
		local count = player.data.stock[ware.id]
		local key = if ware.action then `stock_{ware.action}` else string.format("weapon_%03d", index)
		local text = { "{1} × {2}", { ware.title }, count }
		if not count then
			player:hud(key, nil)
		elseif ware.action then
			player:hud(key, { at = "top_right", icon = ware.icon, text = text, size = "small" })
		else
			show_weapon(player, key, ware.id, text)
		end
	end
end

function Arsenal.empty(player: Player)
	player.data.stock = {}
	player.data.weapon = SHELL
end

function Arsenal.add_pack(player: Player, id: string)
	player.data.stock[id] = (player.data.stock[id] or 0) + Wares.find(id).count
end

function Arsenal.select(player: Player, weapon: string)
	player.data.weapon = weapon
	player.weapon = weapon
	Arsenal.show(player)
end

-- Selects the weapon that is `step` places on, among those with ammunition.
function Arsenal.cycle(player: Player, step: number)
	local owned = { SHELL }
	for _, ware in Wares.all() do
		if not ware.action and player.data.stock[ware.id] then
			table.insert(owned, ware.id :: string)
		end
	end
	local index = table.find(owned, player.data.weapon :: string) or 1
	Arsenal.select(player, owned[(index + step - 1) % #owned + 1])
	player:sound("base:click")
end

-- Takes one from the stock. Shells are not counted.
function Arsenal.spend(player: Player, id: string)
	local count = player.data.stock[id]
	if not count then
		return
	end
	player.data.stock[id] = if count > 1 then count - 1 else nil
	if count == 1 and player.data.weapon == id then
		Arsenal.select(player, SHELL)
	else
		Arsenal.show(player)
	end
end

-- Uses the item that belongs to this action. It is kept if its script finds nothing to do.
function Arsenal.use_item(player: Player, action: string)
	for _, ware in Wares.all() do
		if ware.action == action and player.data.stock[ware.id] and require(ware.id).use(player) then
			Arsenal.spend(player, ware.id)
		end
	end
end

return Arsenal
