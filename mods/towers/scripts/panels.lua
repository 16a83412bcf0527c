--!strict
-- A builder's own HUD: their gold, the build bar, and the cards of the tower that they have picked.
local Grid = require("grid")
local Purse = require("purse")
local Specs = require("specs")
local Tower = require("tower")
local Works = require("works")

local Panels = {}

local GOLD = "#ffd23a"
local UPGRADE_KEYS = { "Q", "E" }

local function build_bar(gold: number, tool: string?): HudItem
	local row: { HudItem } = {}
	for index, id in Specs.BAR do
		local spec = Specs.get(id)
		row[index] = {
			button = `build:{id}`,
			key = tostring(index),
			icon = spec.sprite,
			text = spec.title,
			detail = { "{1} gold", spec.price },
			selected = id == tool,
			-- The tool in hand stays enabled, so that it can be put down.
			disabled = gold < spec.price and id ~= tool,
			value = spec.price,
		}
	end
	return { at = "bottom", row = row }
end

local function figures(tower: Bicho, spec: Plain): Text
	if not spec.attack then
		return spec.about
	end
	return { "{1} damage every {2} s, range {3}", Tower.damage(tower, spec), tostring(spec.reload), spec.range }
end

local function tower_panel(mode: Mode, player: Player, tower: Bicho): HudItem
	local spec = Specs.of(tower)
	local column: { HudItem } = {}
	for index, id in spec.upgrades do
		local upgrade = Specs.get(id)
		column[index] = {
			button = `upgrade:{id}`,
			key = UPGRADE_KEYS[index],
			card = true,
			icon = upgrade.sprite,
			text = { "{1}: {2} gold", { upgrade.title }, upgrade.price },
			detail = upgrade.about,
			size = "small",
			disabled = Purse.gold(mode, player) < upgrade.price,
			value = upgrade.price,
		}
	end
	local sell: HudItem = {
		button = "sell",
		key = "X",
		icon = "coin",
		text = { "Sell for {1}", Works.value(mode, tower) },
		size = "small",
		disabled = not Works.may_sell(player, tower),
	}
	local middle = if Grid.is_large() then player.pos else game.size / 2
	return {
		-- It keeps to the side away from the tower.
		at = if tower.pos.x > middle.x then "top_left" else "top_right",
		boxed = true,
		text = spec.title,
		detail = figures(tower, spec),
		column = if #column > 0 then { { row = column }, sell } else { sell },
		value = tower.id,
	}
end

-- Only what has changed is sent, so this can be called often.
function Panels.show(mode: Mode, player: Player, tool: string?, picked: Bicho?)
	local gold, spec = Purse.gold(mode, player), if tool then Specs.get(tool) else nil
	player:hud(
		"gold",
		{ at = "top_left", icon = "coin", text = tostring(gold), size = "large", color = GOLD, value = gold }
	)
	player:hud("tools", build_bar(gold, tool))
	player:hud("tower", if picked then tower_panel(mode, player, picked) else nil)
	player:hud("tip", if spec then { at = "bottom", text = spec.about, size = "small" } else nil)
	local snap = math.max(game.tile_size, 1)
	player:preview(if spec then { sprite = spec.sprite, snap = snap, range = spec.range } else nil)
end

return Panels
