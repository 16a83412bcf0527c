--!strict
-- The shop's menu, and buying from it.
local Arsenal = require("scorch:arsenal")
local Wares = require("scorch:wares")

local Shop = { MENU = "shop" }

-- Whether the player can afford anything.
function Shop.can_serve(player: Player): boolean
	for _, ware in Wares.all() do
		if ware.price <= player.data.money then
			return true
		end
	end
	return false
end

function Shop.is_busy(): boolean
	for _, player in game.players() do
		if player.data.shopping then
			return true
		end
	end
	return false
end

function Shop.open(player: Player)
	local items: { MenuItem } = { { id = "done", label = "To battle!", detail = "Keep the rest.", icon = "base:star" } }
	for _, ware in Wares.all() do
		local item: MenuItem = {
			id = ware.id,
			label = { "{1} × {2}: ${3}", { ware.title }, ware.count, ware.price },
			detail = { "{1} You have {2}.", { ware.about }, player.data.stock[ware.id] or 0 },
			icon = ware.icon,
			disabled = ware.price > player.data.money,
		}
		table.insert(items, item)
	end
	player.data.shopping = true
	player:music("scorch:music_shop")
	player:menu({
		id = Shop.MENU,
		title = "Shop",
		text = { "You have ${1}.", player.data.money },
		items = items,
		closable = true,
	})
end

function Shop.close(player: Player)
	player.data.shopping = nil
	player:music(nil)
	player:menu(nil)
end

-- Acts on a choice from the menu. Returns whether the player is still shopping.
function Shop.choose(player: Player, item: string?): boolean
	local ware = Wares.find(item)
	if ware then
		player.data.money -= ware.price
		player:sound("base:coin")
		Arsenal.add_pack(player, ware.id)
		Arsenal.show(player)
	end
	if ware and Shop.can_serve(player) then
		Shop.open(player)
		return true
	end
	Shop.close(player)
	return false
end

return Shop
