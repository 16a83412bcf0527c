--!strict
-- The menus for classes, skills, items and battles.
local Moves = require("robots:moves")
local Robot = require("robots:robot")

local Menus = {}

local function entry(player: Player, id: string, label: Text): MenuItem
	local move, wait = game.read(id), Moves.wait(player, id)
	return {
		id = id,
		label = label,
		detail = if wait > 0 then { "Turns until it is ready: {1}", wait } else move.about,
		icon = move.icon,
		disabled = not Moves.usable(player, id),
	}
end

local function skill_entry(player: Player, id: string): MenuItem
	local skill = game.read(id)
	return entry(player, id, if skill.cost then { "{1} ({2} energy)", { skill.title }, skill.cost } else skill.title)
end

-- One entry for each kind of item carried.
local function item_entries(player: Player): { MenuItem }
	local counts: { [string]: number } = {}
	local entries = {}
	for _, id in player.data.items do
		counts[id] = (counts[id] or 0) + 1
	end
	for _, id in game.data_files("robot_item_") do
		if counts[id] then
			table.insert(entries, entry(player, id, { "{1} × {2}", { game.read(id).title }, counts[id] }))
		end
	end
	return entries
end

-- Opens a list that can be closed, with what can be used now at the top.
local function open_list(player: Player, id: string, title: Text, entries: { MenuItem })
	local items = {}
	for _, disabled in { false, true } do
		for _, item in entries do
			if item.disabled == disabled then
				table.insert(items, item)
			end
		end
	end
	table.insert(items, { id = "back", label = "Back" } :: MenuItem)
	player:menu({ id = id, title = title, items = items, closable = true })
end

function Menus.classes(player: Player)
	local items = {}
	for _, id in game.data_files("robot_class_") do
		local class = game.read(id)
		local item: MenuItem = {
			id = id,
			label = class.title,
			detail = { "{1} Hull {2}, power {3}, energy {4}.", { class.about }, class.hull, class.power, class.energy },
			icon = class.icon,
		}
		table.insert(items, item)
	end
	player:menu({ id = "classes", title = "Choose your robot", items = items, closable = false })
end

function Menus.items(player: Player)
	open_list(player, "items", "Items", item_entries(player))
end

function Menus.skills(player: Player)
	local entries = {}
	for _, id in Moves.skills(player) do
		table.insert(entries, skill_entry(player, id))
	end
	open_list(player, "skills", "Skills", entries)
end

function Menus.battle(player: Player)
	local items = { skill_entry(player, Moves.STRIKE), skill_entry(player, Moves.GUARD) }
	for _, id in Moves.skills(player) do
		if Moves.fits(player, id) then
			table.insert(items, skill_entry(player, id))
		end
	end
	local pack: MenuItem = {
		id = "items",
		label = { "Items ({1})", #player.data.items },
		icon = "robots:chest#0",
		disabled = #player.data.items == 0,
	}
	table.insert(items, pack)
	table.insert(items, skill_entry(player, Moves.FLEE))

	-- Hunters show their hand, so that a battle with one is a puzzle. Players do not.
	local foe = player.data.status.foe
	local text: Text = { "{1} is choosing too.", Robot.name(foe) }
	if foe.data.status.stun > 0 then
		text = { "{1} is stunned.", Robot.name(foe) }
	elseif not foe:is("player") then
		local move = game.read(foe.data.status.move)
		text = { "{1} readies {2}: {3}", Robot.name(foe), { move.title }, { move.about } }
	end
	local title = { "Turn {1}", player.data.battle.data.turn }
	player:menu({ id = "battle", title = title, text = text, items = items, closable = false })
end

return Menus
