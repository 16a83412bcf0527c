--!strict
-- Finds a cooperative bot its next shot: where to stand, and on which tick to fire.
local Judge = require("base:coop_judge")
local Legs = require("base:coop_legs")
local Senses = require("base:coop_senses")
local Solver = require("base:solver")
local Tactics = require("base:coop_tactics")

-- Mods may call `steady_worth` here.
local Plans = { steady_worth = Judge.steady_worth }

export type Plan = {
	route: { vector },
	-- Where it fires from. Without one, the plan is only a walk.
	spot: vector?,
	-- It fires on this tick, or gives the plan up.
	tick: number,
	-- The least that the shot must be worth by then.
	worth: number,
	-- Whether it fires without stopping.
	running: boolean?,
}

-- In seconds: the moments that a hunt considers, and the time that it keeps in hand.
local MOMENTS = { 0.35, 0.6, 1, 1.6, 2.4 }
local SPARE = 0.15
-- In ticks: how long it pursues one idea, and the rest between searches of the whole floor.
local PATIENCE, SWEEP_REST = 720, 40
-- How many targets a hunt considers.
local TARGETS = 3
-- The most spots that a search of the floor tries, and the longest that it thinks of waiting at one, in seconds.
local SWEEP_SPOTS, SWEEP_WAIT = 700, 2
-- In px: the room that it wants between its spot and a hazard.
local ELBOW_ROOM = 24

local function nearest_targets(bot: Bot): { Bicho }
	local targets = {}
	for _, entity in game.near(bot.player.pos, vector.magnitude(game.size)) do
		local bicho = entity :: Bicho
		if bicho.type ~= "player" and Judge.wants(bot, bicho) then
			table.insert(targets, bicho)
			if #targets == TARGETS then
				break
			end
		end
	end
	return targets
end

-- The spots whose cross will cover a target: straight across or up from the bot, and where two targets' lines meet.
local function spots(bot: Bot, targets: { Bicho }, seconds: number): { vector }
	local places, found = { bot.player.pos }, Tactics.spots(bot, targets, seconds)
	for _, target in targets do
		local place = game.forecast(target, seconds)
		for _, other in places do
			table.insert(found, vec(place.x, other.y))
			table.insert(found, vec(other.x, place.y))
		end
		table.insert(places, place)
	end
	return found
end

local function is_exposed(bot: Bot, spot: vector, seconds: number): boolean
	for _, hazard in Senses.hazards(bot) do
		if Legs.span(game.forecast(hazard, seconds) - spot) < (hazard.size.x + bot.player.size.x) / 2 + ELBOW_ROOM then
			return true
		end
	end
	return false
end

-- The plan for a shot from a spot, with its merit, if it beats the merit given. Sooner is better.
local function consider(bot: Bot, spot: vector, seconds: number, to_beat: number): (Plan?, number)
	local worth = Judge.steady_worth(bot, spot, seconds)
	local merit = worth / (seconds + 0.5)
	if merit > to_beat and not is_exposed(bot, spot, seconds) then
		local route: { vector }?, walk: number = Legs.route(bot.player, spot)
		if route and walk <= seconds - SPARE then
			return { route = route, spot = spot, tick = game.tick + math.round(seconds * 60), worth = worth }, merit
		end
	end
	return nil, to_beat
end

-- The best shot of the next few seconds from a spot in line with a target.
local function line_up(bot: Bot, targets: { Bicho }): Plan?
	local player = bot.player
	local best: Plan?, merit = nil, 0
	for _, seconds in MOMENTS do
		for _, spot in spots(bot, targets, seconds) do
			if Legs.span(spot - player.pos) <= player.speed * (seconds - SPARE) then
				local plan
				plan, merit = consider(bot, spot, seconds, merit)
				best = plan or best
			end
		end
		-- A charge is rare, so it is worth a longer look.
		if best and not bot:hud("charge") then
			break
		end
	end
	return best
end

-- The best shot from anywhere that it can walk to, which finds the gaps in walls and the ways through mirrors.
local function sweep(bot: Bot): Plan?
	local player, size = bot.player, game.size
	local tile = if game.tile_size > 0 then game.tile_size else player.size.x
	local step = tile * math.ceil(math.sqrt(size.x * size.y / SWEEP_SPOTS) / tile)
	-- Every other search keeps to the middles of tiles, where the gaps are.
	local corner = vec(game.random(), game.random()) * step
	if game.random(2) == 1 then
		corner = (corner // tile + vec(0.5, 0.5)) * tile
	end
	local wait = 2 * SPARE + game.random() ^ 2 * SWEEP_WAIT
	local best: Plan?, merit = nil, 0
	for x = corner.x, size.x, step do
		for y = corner.y, size.y, step do
			local spot = vec(x, y)
			local way: number? = if game.tile_size > 0
				then game.route(spot, player.pos)
				else Legs.span(spot - player.pos)
			if way and game.is_free(spot, player.size.x) then
				local plan
				plan, merit = consider(bot, spot, way / player.speed + wait, merit)
				best = plan or best
			end
		end
	end
	return best
end

-- A walk toward a spot, with no particular shot at its end.
local function stroll(bot: Bot, spot: vector, ticks: number): Plan?
	local route = Legs.route(bot.player, spot)
	return if route then { route = route, tick = game.tick + ticks, worth = 0 } else nil
end

-- A shot that it can take in this many ticks without changing what it is doing, if that is worth this much.
function Plans.snap(bot: Bot, ticks: number, at_least: number): Plan?
	local player = bot.player
	local spot = player.pos + (bot.data.dodge or vector.zero) * player.speed * ticks / 60
	local worth = if game.is_free(spot, player.size.x) then Judge.steady_worth(bot, spot, ticks / 60) else 0
	if worth <= 0 or worth < at_least - 1e-6 then
		return nil
	end
	return { route = {}, spot = spot, tick = game.tick + ticks, worth = worth, running = spot ~= player.pos }
end

-- The next shot, or a walk that may lead to one, or nil if there is nothing to do.
function Plans.hunt(bot: Bot): Plan?
	local data, errand = bot.data, Tactics.errand(bot)
	if errand then
		return stroll(bot, errand, 30)
	end
	local targets = nearest_targets(bot)
	if #targets == 0 then
		return nil
	end
	-- After long without a shot it may be stuck behind a hazard, so it tries its luck elsewhere.
	if game.tick > math.max(data.settled_at, data.roamed_at) + PATIENCE then
		data.roamed_at = game.tick
		return stroll(bot, game.random_place(bot.player.size.x), PATIENCE // 4)
	end
	local plan = line_up(bot, targets)
	if not plan and game.tick >= data.sweep_at then
		data.sweep_at = game.tick + SWEEP_REST
		plan = sweep(bot)
	end
	-- With no shot in sight it closes in on a target, and on another if that leads nowhere.
	local target = targets[game.tick // PATIENCE % #targets + 1]
	return plan or (if target:is("hazard") then nil else stroll(bot, target.pos, 30))
end

-- The next shot of a solution, when hits are limited. It fires in the middle of the opening.
function Plans.solve(bot: Bot, hits_left: number): Plan?
	local plan: Plan? = nil
	local found = Solver.next_shot(bot.player, hits_left, 0.25, function(opening: Opening): boolean
		local tick = (opening.first + opening.last) // 2
		local route, walk = Legs.route(bot.player, opening.pos)
		plan = if route then { route = route, spot = opening.pos, tick = tick, worth = opening.rating } else nil
		return route ~= nil and game.tick + walk * 60 < tick
	end)
	return if found then plan else nil
end

return Plans
