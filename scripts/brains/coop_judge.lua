--!strict
-- What a shot is worth to a cooperative bot, from the goal's rating and what the bot has seen.
local Clear = require("base:clear")
local Freeze = require("base:freeze")
local Tactics = require("base:coop_tactics")

local Judge = {}

local SKULL, TRAITOR = "base:skull", "base:traitor"

-- How many hits the bot may still take, or nil for any number.
function Judge.hits_left(bot: Bot): number?
	if bot.data.giving_up or (game.props.max_hits or 0) == 0 then
		return nil
	end
	-- Over a slow link the HUD comes late.
	local item = bot:hud("hits")
	return item and item.value or 0
end

-- A census in which the bichos that gave a tell count as traitors.
local function unmasked(bot: Bot, entities: { any }): Census
	local census = {}
	for _, entity in entities do
		local type = if bot.data.suspects[entity] then TRAITOR else entity.type
		if type ~= "player" then
			census[type] = (census[type] or 0) + 1
		end
	end
	return census
end

local function rate(bot: Bot, hits: { Entity }): number
	if next(bot.data.suspects) and game.props.targets then
		return Clear.rate_shot(game.props, unmasked(bot, hits), unmasked(bot, game.bichos()))
	end
	local rating = game.rate_shot(hits)
	if rating then
		return rating
	end
	-- With a goal that has no opinion, any bicho will do.
	local count = 0
	for _, hit in hits do
		if hit:is(SKULL) then
			return 0
		elseif hit:is("bicho") then
			count += 1
		end
	end
	return count
end

-- Whether hitting this would change anything. Over a slow link, what the bot just shot lingers for a moment.
local function matters(bot: Bot, hit: Entity): boolean
	if hit.type == "player" or (game.tick < bot.data.settled_at and table.find(bot.data.last_hits, hit)) then
		return false
	end
	return not Freeze.is_frozen(hit) or bot:hud("charge") ~= nil
end

-- Above 0 if a shot that hits these is worth firing.
function Judge.worth(bot: Bot, hits: { Entity }, spot: vector?, seconds: number?): number
	local fresh, extra = {}, 0
	for _, hit in hits do
		local known = if hit.type == "player" then nil else Tactics.worth(bot, hit :: Bicho, spot, seconds)
		if known and known < 0 then
			return 0
		elseif known then
			extra += known
		elseif matters(bot, hit) then
			table.insert(fresh, hit)
		end
	end
	local hits_left = Judge.hits_left(bot)
	if #fresh == 0 or hits_left == 0 then
		return if #fresh == 0 then extra else 0
	end
	local rating = rate(bot, fresh)
	return if rating <= 0 or (hits_left == 1 and rating < 1) then 0 else rating + extra
end

-- Whether it is worth lining up on this bicho.
function Judge.wants(bot: Bot, bicho: Bicho): boolean
	local known = Tactics.worth(bot, bicho)
	if known then
		return known > 0
	end
	return bicho.shootable and matters(bot, bicho) and rate(bot, { bicho }) > 0
end

return Judge
