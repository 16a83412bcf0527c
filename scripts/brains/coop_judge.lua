--!strict
-- What a shot is worth to a cooperative bot, from the goal's rating and what the bot has seen.
local Clear = require("base:clear")
local Freeze = require("base:freeze")
local Senses = require("base:coop_senses")
local Tactics = require("base:coop_tactics")

local Judge = {}

local SKULL, TRAITOR = "base:skull", "base:traitor"
-- In seconds: how long before and after its moment a shot must be as good.
local STEADY = 2 / 60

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
	if game.tick < bot.data.settled_at and hit.health <= 1 and table.find(bot.data.last_hits, hit) then
		return false
	end
	return not Freeze.is_frozen(hit) or bot:hud("charge") ~= nil
end

-- Above 0 if a shot that hits these is worth firing.
function Judge.worth(bot: Bot, hits: { Entity }, spot: vector?, seconds: number?): number
	local fresh, extra = {}, 0
	for _, hit in hits do
		if hit.type == "player" or not Senses.knows(bot, hit) then
			continue
		end
		local known = Tactics.worth(bot, hit :: Bicho, spot, seconds)
		if known and known < 0 then
			return 0
		elseif known then
			extra += known
		elseif matters(bot, hit) then
			table.insert(fresh, hit)
		end
	end
	local hits_left = Judge.hits_left(bot)
	if #fresh == 0 then
		return extra
	elseif hits_left == 0 or bot.data.tinkering then
		return 0
	end
	local rating = rate(bot, fresh)
	return if rating <= 0 or (hits_left == 1 and rating < 1) then 0 else rating + extra
end

-- The worth of a shot from a spot at a moment, if it were a little early or late.
function Judge.steady_worth(bot: Bot, spot: vector, seconds: number): number
	local worth = math.huge
	for _, shift in { 0, STEADY, -STEADY } do
		local moment = math.max(0, seconds + shift)
		local hits = game.would_hit(bot.player, spot, moment)
		worth = if #hits > 0 then math.min(worth, Judge.worth(bot, hits, spot, moment)) else 0
		if worth <= 0 then
			break
		end
	end
	return worth
end

-- Whether it is worth lining up on this bicho.
function Judge.wants(bot: Bot, bicho: Bicho): boolean
	if not Senses.knows(bot, bicho) then
		return false
	end
	local known = Tactics.worth(bot, bicho)
	if known then
		return known > 0
	end
	return not bot.data.tinkering and bicho.shootable and matters(bot, bicho) and rate(bot, { bicho }) > 0
end

return Judge
