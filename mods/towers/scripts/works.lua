--!strict
-- The rules of building, upgrading and selling.
local Grid = require("grid")
local Purse = require("purse")
local Specs = require("specs")
local Tower = require("tower")

local Works = {}

-- A tower that has never fired sells for all that it cost, so a slip of the mouse is free.
function Works.value(mode: Mode, tower: Bicho): number
	return if tower.data.used then math.floor(tower.data.cost * mode.props.refund) else tower.data.cost
end

-- Nobody sells a tower from under the person who built it.
function Works.may_sell(player: Player, tower: Bicho): boolean
	local owner = tower.owner
	return owner == nil or owner == player or owner.bot or not owner.alive
end

-- Builds on open ground, or in place of a wall. Returns why not, if it cannot.
function Works.build(mode: Mode, player: Player, id: string, square: vector): string?
	local price = Specs.get(id).price
	local old = Grid.tower_at(square)
	local replaces = old ~= nil and old:is("wall") and id ~= "wall"
	if not (replaces or Grid.is_buildable(square)) then
		return "You cannot build there"
	elseif Purse.gold(mode, player) < price then
		return "Not enough gold"
	elseif replaces then
		Purse.add(mode, old.owner or player, Works.value(mode, old))
		old:destroy(true)
	elseif Grid.has_walker(square) then
		return "A creep is in the way"
	elseif Grid.would_block(square) then
		return "Creeps need a way through"
	end
	Purse.add(mode, player, -price)
	game.effect("build", Tower.build(id, square, player))
	Grid.show_ways()
	return nil
end

-- Anyone may pay to upgrade any tower.
function Works.upgrade(mode: Mode, player: Player, tower: Bicho, id: string)
	if table.find(Specs.of(tower).upgrades, id) and Purse.gold(mode, player) >= Specs.get(id).price then
		Purse.add(mode, player, -Specs.get(id).price)
		Tower.become(tower, id)
		game.effect("upgrade", tower)
	end
end

function Works.sell(mode: Mode, player: Player, tower: Bicho)
	if Works.may_sell(player, tower) then
		local value = Works.value(mode, tower)
		Purse.add(mode, player, value)
		game.popup({ "+{1}", value }, tower.pos, "yellow")
		game.effect("sell", tower.pos)
		tower:destroy(true)
		Grid.show_ways()
	end
end

return Works
