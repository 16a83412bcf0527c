--!strict
-- How a bot picks from a menu. It rates moves by their data files, so it can use those that other mods add.
local Skill = require("base:skill")

local Tactics = {}

-- How far it may misjudge a move, as a share of its worth.
local WHIM = 0.2

local function reading(bot: Bot, key: string, field: string): number
	local item: any = bot:hud(key)
	return item and item[field] or 0
end

function Tactics.rank(bot: Bot): number
	return reading(bot, "own_1_rank", "value")
end

-- The share of its hull, and of its energy, that it has left.
function Tactics.reserves(bot: Bot): (number, number)
	return bot.player.health / bot.player.max_health, reading(bot, "own_3_energy", "bar")
end

-- What one unit of each effect is worth now, in plain strikes.
local function prices(bot: Bot): { [string]: number }
	local hull, energy = Tactics.reserves(bot)
	local mend = if hull < 0.4 then 7 else 0
	if not bot:hud("foe_1_name") then
		return { repair = mend, power = 20, hull = 20, recall = if hull < 0.4 then 1 else 0, haste = energy - 0.8 }
	end
	local threat, foe_hull = reading(bot, "foe_1_name", "value"), reading(bot, "foe_2_hull", "bar")
	return {
		damage = 1,
		pierce = 1.1,
		drain = 1.5 - hull / 2,
		burn = if bot:hud("foe_3_status") then 0 else 0.4 * foe_hull,
		stun = 1,
		boost = if bot:hud("own_4_status") then 0 else 0.8 * foe_hull,
		guard = if foe_hull > 0.15 then threat * 1.3 else 0,
		spikes = threat,
		repair = mend,
		charge = if energy < 0.3 then 0.25 else 0,
		escape = if hull < 0.2 and foe_hull > 0.5 then 2.5 else 0,
	}
end

local function rate(id: string, price: { [string]: number }): number
	local worth = 0
	for _, effect in game.read(id).effects do
		worth += (price[effect.kind] or 0) * (effect.amount or 1)
	end
	return worth
end

-- The best entry of a menu that is worth more than `least`, give or take a whim.
local function best_move(bot: Bot, menu: Menu, least: number): string?
	local price, best, most = prices(bot), nil, least
	for _, item in menu.items do
		if not item.disabled and item.id ~= "items" and item.id ~= "back" then
			local worth = rate(item.id, price) * (1 + Skill.slip(bot, WHIM) * (2 * game.random() - 1))
			if worth > most then
				best, most = item.id, worth
			end
		end
	end
	return best
end

-- Items are kept for the overseer and for trouble.
local function wants_item(bot: Bot, menu: Menu): boolean
	local hull = Tactics.reserves(bot)
	for _, item in menu.items do
		if item.id == "items" and not item.disabled then
			return not bot.data.rummaged and (bot.data.challenging or hull < 0.4)
		end
	end
	return false
end

function Tactics.pick(bot: Bot, menu: Menu): string?
	if menu.id == "classes" then
		return menu.items[game.random(#menu.items)].id
	elseif menu.id == "battle" then
		bot.data.rummaged = wants_item(bot, menu)
		return if bot.data.rummaged then "items" else best_move(bot, menu, 0)
	elseif not bot:hud("foe_1_name") then
		return best_move(bot, menu, 0.5)
	end
	local item = best_move(bot, menu, math.max(1.7, reading(bot, "foe_1_name", "value")))
	bot.data.rummaged = item == nil
	return item
end

return Tactics
