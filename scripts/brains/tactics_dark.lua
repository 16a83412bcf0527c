--!strict
-- What a cooperative bot knows of darkness and of the last boss. coop_tactics.lua describes the hooks.
-- The engine tells it only of what is lit, so it searches, lights lanterns, spends flares and remembers owls.
local Lamps = require("base:lamps")
local Skill = require("base:skill")

local Tactics = {}

local LANTERN, OWL, SEAL, RING = "base:lantern", "base:owl", "base:eclipse_seal", "base:eclipse_ring"
local LANTERN_WORTH = 0.05
-- In px: the gap between the places that it searches, how near counts as searched, and its berth for an owl.
local SEARCH_GAP, SEARCHED, BERTH = 200, 110, 36
-- In ticks: with nothing in sight until it searches, and until it spends a flare; and how long it watches for owls.
local SEARCH_AFTER, FLARE_AFTER, WATCH = 30, 100, 300
local SPARE_FLARES = 1

type Place = { pos: vector, seen_at: number }
type Memory = { places: { Place }, owls: { [vector]: boolean }, sighted_at: number, fired_at: number, goal: Place? }

-- Nil in a level that is not dark, where the HUD shows no flares.
local function memory(bot: Bot): Memory?
	if not bot.data.night and bot:hud("flares") then
		local places: { Place } = {}
		for x = SEARCH_GAP / 3, game.size.x, SEARCH_GAP * 0.95 do
			for y = SEARCH_GAP / 3, game.size.y, SEARCH_GAP * 0.95 do
				table.insert(places, { pos = vec(x, y), seen_at = -game.random(60) })
			end
		end
		bot.data.night = { places = places, owls = {}, sighted_at = game.tick, fired_at = game.tick }
	end
	return bot.data.night
end

local function is_puzzle(): boolean
	return (game.props.max_hits or 0) > 0
end

local function crosses_owl(night: Memory, spot: vector): boolean
	for owl in night.owls do
		local apart = vector.abs(owl - spot)
		if math.min(apart.x, apart.y) < BERTH then
			return true
		end
	end
	return false
end

local function takes_every_seal(bot: Bot, spot: vector, seconds: number?): boolean
	local hits = game.would_hit(bot.player, spot, seconds)
	for _, seal in game.bichos(SEAL) do
		if not table.find(hits, seal :: Entity) then
			return false
		end
	end
	return true
end

function Tactics.worth(bot: Bot, bicho: Bicho, spot: vector?, seconds: number?): number?
	local night: Memory? = bot.data.night
	if night and spot and crosses_owl(night, spot) then
		return -1
	elseif bicho:is(LANTERN) then
		return if Lamps.is_burning(bicho) then 0 else LANTERN_WORTH
	elseif bicho:is(SEAL) then
		return if spot and takes_every_seal(bot, spot, seconds) then 1 else 0
	elseif bicho:is("base:eclipse") and bicho.aura then
		return 0
	end
	return nil
end

-- The place in reach that has gone longest unseen, with a liking for near ones.
local function next_place(player: Player, night: Memory): Place?
	local best: Place?, least = nil, math.huge
	for _, place in night.places do
		local way = game.is_free(place.pos, player.size.x)
			and (
				if game.tile_size > 0
					then game.route(place.pos, player.pos)
					else vector.magnitude(place.pos - player.pos)
			)
		if way and place.seen_at + way < least then
			best, least = place, place.seen_at + way
		end
	end
	return best
end

function Tactics.errand(bot: Bot): vector?
	local ring, night = game.bichos(RING)[1], memory(bot)
	if ring then
		return ring.pos
	elseif not night or is_puzzle() or game.tick < night.sighted_at + SEARCH_AFTER then
		return nil
	end
	local goal = night.goal or next_place(bot.player, night)
	night.goal = goal
	return if goal then goal.pos else nil
end

local function look(bot: Bot, night: Memory)
	for _, owl in game.bichos(OWL) do
		night.owls[owl.pos] = true
	end
	for _, place in night.places do
		if vector.magnitude(place.pos - bot.player.pos) < SEARCHED then
			place.seen_at = game.tick
			night.goal = if night.goal == place then nil else night.goal
		end
	end
	local Judge = require("base:coop_judge")
	for _, bicho in game.bichos() do
		if bicho:is(RING) or bicho:is("base:cottage") or (bicho.shootable and Judge.wants(bot, bicho)) then
			night.sighted_at, night.goal = game.tick, nil
			break
		end
	end
end

function Tactics.think(bot: Bot): boolean
	local night = memory(bot)
	if not night then
		return false
	end
	if game.tick % Skill.of(bot).reaction_ticks == 0 then
		look(bot, night)
	end
	if is_puzzle() then
		return game.props.spare_others == true and game.tick < night.fired_at + WATCH
	end
	local flares = bot:hud("flares")
	local is_lost = game.tick > math.max(night.sighted_at, night.fired_at) + FLARE_AFTER
	if is_lost and bot.player.loaded and flares and (flares.value or 0) > SPARE_FLARES then
		night.fired_at = game.tick
		bot:press("fire")
	end
	return false
end

return Tactics
