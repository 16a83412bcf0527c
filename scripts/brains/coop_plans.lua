--!strict
-- Finds a cooperative bot its next shot: where to stand, and on which tick to fire.
local Judge = require("base:coop_judge")
local Legs = require("base:coop_legs")
local Tactics = require("base:coop_tactics")

local Plans = {}

export type Plan = {
	route: { vector },
	-- It fires on this tick, or gives the plan up.
	tick: number,
	-- The least that the shot must be worth by then.
	worth: number,
}

-- In seconds: the moments that a hunt considers, the time that it keeps in hand, and how long before and after its
-- moment a shot must be as good.
local MOMENTS = { 0.3, 0.6, 1, 1.6, 2.4 }
local SPARE = 0.1
local STEADY = 2 / 60
-- In ticks: how long it pursues one idea.
local PATIENCE = 720
-- How many targets a hunt considers, and how many first hits a puzzle does.
local TARGETS, BRANCHES = 3, 8

-- The worth of a shot from a spot at a moment, if it were a little early or late.
function Plans.steady_worth(bot: Bot, spot: vector, seconds: number): number
	local worth = math.huge
	for _, shift in { 0, STEADY, -STEADY } do
		local moment = math.max(0, seconds + shift)
		worth = math.min(worth, Judge.worth(bot, game.would_hit(bot.player, spot, moment), spot, moment))
		if worth <= 0 then
			break
		end
	end
	return worth
end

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

local function is_exposed(player: Player, spot: vector): boolean
	for _, hazard in game.near(spot, player.size.x + 16, "hazard") do
		if hazard.vel == vector.zero then
			return true
		end
	end
	return false
end

-- A walk toward a spot, with no particular shot at its end.
local function stroll(bot: Bot, spot: vector, ticks: number): Plan?
	local route = Legs.route(bot.player, spot)
	return if route then { route = route, tick = game.tick + ticks, worth = 0 } else nil
end

-- The best shot of the next few seconds.
function Plans.hunt(bot: Bot): Plan?
	local errand = Tactics.errand(bot)
	if errand then
		return stroll(bot, errand, 30)
	end
	local player, targets = bot.player, nearest_targets(bot)
	if #targets == 0 then
		return nil
	end
	-- After long without a shot it may be stuck behind a hazard, so it tries its luck elsewhere.
	if game.tick > math.max(bot.data.settled_at, bot.data.roamed_at) + PATIENCE then
		bot.data.roamed_at = game.tick
		return stroll(bot, game.random_place(player.size.x), PATIENCE // 4)
	end
	local from, speed = player.pos, player.speed
	local best: Plan?, best_merit = nil, 0
	for _, seconds in MOMENTS do
		local range = speed * (seconds - SPARE)
		for _, spot in spots(bot, targets, seconds) do
			if math.abs(spot.x - from.x) > range or math.abs(spot.y - from.y) > range then
				continue
			end
			local worth = Plans.steady_worth(bot, spot, seconds)
			local merit = worth / (seconds + 0.5)
			if merit > best_merit and not is_exposed(player, spot) then
				local route: { vector }?, walk: number = Legs.route(player, spot)
				if route and walk <= seconds - SPARE then
					best, best_merit =
						{ route = route, tick = game.tick + math.round(seconds * 60), worth = worth }, merit
				end
			end
		end
		-- A charge is rare, so it is worth a longer look.
		if best and not bot:hud("charge") then
			break
		end
	end
	-- With no shot in sight it closes in on a target, and on another if that leads nowhere.
	return if best then best else stroll(bot, targets[game.tick // PATIENCE % #targets + 1].pos, 30)
end

local function without(bichos: { Bicho }, taken: { Bicho }): { Bicho }
	local rest = {}
	for _, bicho in bichos do
		if not table.find(taken, bicho) then
			table.insert(rest, bicho)
		end
	end
	return rest
end

-- The openings to try with this many hits left. One of those hits must take its share, and it may as well be the next.
local function openings(bichos: { Bicho }, hits_left: number, from: number, by: Player?): { Opening }
	return game.openings({ bichos = bichos, at_least = 1 / hits_left, from = from, to = from + 20, by = by, open = 0.2 })
end

-- Whether the level can still be won after this opening, with the hits that it leaves.
local function leads_to_win(opening: Opening, bichos: { Bicho }, hits_left: number, budget: { tries: number }): boolean
	if opening.rating >= 1 then
		return true
	elseif hits_left == 0 or budget.tries == 0 then
		return false
	end
	budget.tries -= 1
	local rest = without(bichos, opening.hits)
	local from = math.min(30, (opening.last - game.tick) / 60 + 1)
	for _, following in openings(rest, hits_left, from) do
		if leads_to_win(following, rest, hits_left - 1, budget) then
			return true
		end
	end
	return false
end

-- The next shot of a solution, when hits are limited. It fires in the middle of the opening.
function Plans.solve(bot: Bot, hits_left: number): Plan?
	local player, bichos, budget = bot.player, {}, { tries = BRANCHES }
	for _, bicho in game.bichos() do
		if bicho.shootable then
			table.insert(bichos, bicho)
		end
	end
	for _, opening in openings(bichos, hits_left, 0.25, player) do
		local tick = (opening.first + opening.last) // 2
		local route, walk = Legs.route(player, opening.pos)
		if route and game.tick + walk * 60 < tick and leads_to_win(opening, bichos, hits_left - 1, budget) then
			return { route = route, tick = tick, worth = opening.rating }
		end
	end
	return nil
end

return Plans
