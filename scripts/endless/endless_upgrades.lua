--!strict
-- The upgrades that there are, and those that each player has. A mod adds its own in a data file whose name starts with
-- "endless_upgrades".
local Upgrades = {}

export type Upgrade = {
	id: string,
	title: string,
	about: string,
	icon: string,
	most: number,
	scales: { [string]: number }?,
	gives: string?,
	needs: string?,
}

-- As many as fit in the margin of a 16:9 screen.
local ICONS_IN_A_ROW = 4

function Upgrades.all(): { Upgrade }
	local all: { Upgrade } = {}
	for _, file in game.data_files("endless_upgrades") do
		for _, upgrade in game.read(file) :: { Upgrade } do
			table.insert(all, upgrade)
		end
	end
	return all
end

-- How many times a player has taken an upgrade.
function Upgrades.level(player: Player, id: string): number
	return player.data.upgrades and player.data.upgrades[id] or 0
end

local function show(player: Player)
	local rows: any, room = {}, 0
	for _, upgrade in Upgrades.all() do
		local level = Upgrades.level(player, upgrade.id)
		if level > 0 then
			if level > room then
				table.insert(rows, { row = {} })
				room = ICONS_IN_A_ROW
			end
			room -= level
			table.insert(rows[#rows].row, { icon = upgrade.icon, count = level })
		end
	end
	player:hud("upgrades", if #rows > 0 then { at = "bottom_left", column = rows } else nil)
end

function Upgrades.forget(player: Player)
	player.data.upgrades = nil
	show(player)
end

local function scale(player: Player, upgrade: Upgrade, times: number)
	local fields = player :: any
	for field, factor in upgrade.scales or {} :: { [string]: number } do
		for _ = 1, times do
			fields[field] *= factor
		end
	end
end

-- What a player's upgrades together multiply one of their fields by.
function Upgrades.factor(player: Player, field: string): number
	local factor = 1
	for _, upgrade in Upgrades.all() do
		for _ = 1, Upgrades.level(player, upgrade.id) do
			factor *= upgrade.scales and upgrade.scales[field] or 1
		end
	end
	return factor
end

-- Applies a player's upgrades to the fields that `spawn` has reset.
function Upgrades.restore(player: Player)
	for _, upgrade in Upgrades.all() do
		scale(player, upgrade, Upgrades.level(player, upgrade.id))
	end
end

-- Gives an upgrade, and emits `upgrade_taken` with the player and its id.
function Upgrades.give(player: Player, id: string)
	for _, upgrade in Upgrades.all() do
		if upgrade.id == id then
			player.data.upgrades = player.data.upgrades or {}
			player.data.upgrades[id] = Upgrades.level(player, id) + 1
			scale(player, upgrade, 1)
			show(player)
			game.emit("upgrade_taken", player, id)
		end
	end
end

-- Up to this many different upgrades that a player could take, at random.
function Upgrades.draw(player: Player, count: number): { Upgrade }
	local given = {}
	local deck: { Upgrade }, hand: { Upgrade } = {}, {}
	for _, upgrade in Upgrades.all() do
		if upgrade.gives and Upgrades.level(player, upgrade.id) > 0 then
			given[upgrade.gives] = true
		end
	end
	for _, upgrade in Upgrades.all() do
		if Upgrades.level(player, upgrade.id) < upgrade.most and (not upgrade.needs or given[upgrade.needs]) then
			table.insert(deck, upgrade)
		end
	end
	for index = 1, math.min(count, #deck) do
		hand[index] = table.remove(deck, game.random(#deck)) :: Upgrade
	end
	return hand
end

return Upgrades
