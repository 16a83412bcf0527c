--!strict
-- The choice of an upgrade between waves.
local Upgrades = require("base:endless_upgrades")

local Cards = {}

-- Someone who plays alone may take as long as they like.
local function is_timed(): boolean
	local players = game.players()
	return #players > 1 or (#players == 1 and players[1].bot)
end

local function card(player: Player, upgrade: any, index: number): HudItem
	local level = Upgrades.level(player, upgrade.id)
	return {
		card = true,
		button = `card_{index}`,
		key = tostring(index),
		icon = upgrade.icon,
		text = if level > 0 then { "{1} ×{2}", { upgrade.title }, level + 1 } :: { any } else upgrade.title,
		detail = upgrade.about,
	}
end

function Cards.deal(mode: Mode)
	mode.data.hands = {}
	mode.data.choose_by = game.tick + math.round(mode.props.choice_seconds * 60)
	for _, player in game.players() do
		local hand: { string }, row: { HudItem } = {}, {}
		for index, upgrade in Upgrades.draw(player, mode.props.cards) do
			hand[index], row[index] = upgrade.id, card(player, upgrade, index)
		end
		if #hand > 0 then
			mode.data.hands[player] = hand
			local column: { HudItem } = { { text = "Choose an upgrade", size = "large" }, { row = row } }
			if is_timed() then
				column[#column + 1] = { countdown = mode.data.choose_by }
			end
			player:hud("cards", { at = "center", column = column })
		end
	end
end

function Cards.withdraw(mode: Mode, player: Player)
	if mode.data.hands then
		mode.data.hands[player] = nil
	end
	player:hud("cards", nil)
end

-- Takes the card that a button names, if it names one of the player's.
function Cards.pick(mode: Mode, player: Player, button: string)
	local hand = mode.data.hands and mode.data.hands[player]
	local id = hand and hand[tonumber(string.match(button, "^card_(%d)$") or "") or 0]
	if id then
		Cards.withdraw(mode, player)
		Upgrades.give(player, id)
		player:sound("base:pickup")
	end
end

-- Whether anyone is still choosing. Those whose time is up get their first card.
function Cards.are_out(mode: Mode): boolean
	if mode.data.hands and game.tick >= mode.data.choose_by and is_timed() then
		for _, player in game.players() do
			Cards.pick(mode, player, "card_1")
		end
	end
	return next(mode.data.hands or {}) ~= nil
end

return Cards
