--!strict
-- Steps a cooperative bot out of the way of what it has noticed, by imagining each way that it could run.
local Legs = require("base:coop_legs")
local Senses = require("base:coop_senses")
local Skill = require("base:skill")

local Dodge = {}

-- It imagines a walk in steps of this many seconds, and by the skill's rank, this many steps ahead.
local STEP, STEPS = 1 / 15, { 6, 8, 10, 12 }
-- A sidestep ends after this many steps.
local SIDESTEP = 3
-- In px: the gap that it wants from a hazard, and from the arena's edges when it is chased.
local MARGIN, OPEN_GROUND = 14, 120
-- The most hazards that it keeps in mind.
local MOST = 14
-- A hazard that steers, and whose heading is this near to the bot's direction, is taken to be chasing it.
local CHASING = 0.9
local STICKS =
	{ vec(0, 0), vec(1, 0), vec(-1, 0), vec(0, 1), vec(0, -1), vec(1, 1), vec(-1, 1), vec(1, -1), vec(-1, -1) }

-- A chaser has a `stride` for each step and starts at `path[1]`. Any other has a place for each step that it hurts on.
type Threat = { reach: vector, path: { [number]: vector }, stride: number? }

local function threat_of(player: Player, hazard: Bicho, steps: number): Threat
	local reach, speed = (hazard.size + player.size) / 2, vector.magnitude(hazard.vel)
	if hazard.speed and vector.dot(hazard.vel, vector.normalize(player.pos - hazard.pos)) > CHASING * speed then
		return { reach = reach, path = { hazard.pos }, stride = speed * STEP }
	end
	local path = {}
	for step = 1, steps do
		path[step] = game.forecast(hazard, step * STEP)
	end
	return { reach = reach, path = path }
end

local function threats(bot: Bot, steps: number): { Threat }
	local found: { Threat } = {}
	for index, hazard in Senses.hazards(bot) do
		if index <= MOST then
			found[index] = threat_of(bot.player, hazard, steps)
		end
	end
	local boxes, age = Senses.dangers(bot)
	for _, box in boxes do
		local path: { [number]: vector } = {}
		for step = 1, steps do
			local seconds = age + step * STEP
			if seconds + STEP >= (box.from or 0) and seconds - STEP <= (box.to or math.huge) then
				path[step] = box.pos + (box.vel or vector.zero) * seconds
			end
		end
		found[#found + 1] = { reach = (box.size + bot.player.size) / 2, path = path }
	end
	return found
end

-- Where a walk along a route is after each step. It slides along walls, and waits at its end.
local function imagine(player: Player, route: { vector }, steps: number): { vector }
	local at, corner, places = player.pos, 1, {}
	local stride, size = vec(1, 1) * player.speed * STEP, player.size.x - 1
	for step = 1, steps do
		if route[corner + 1] and Legs.span(route[corner] - at) < 1 then
			corner += 1
		end
		local move = vector.clamp((route[corner] or at) - at, -stride, stride)
		if game.is_free(at + move, size) then
			at += move
		elseif move.x ~= 0 and game.is_free(at + vec(move.x, 0), size) then
			at += vec(move.x, 0)
		elseif game.is_free(at + vec(0, move.y), size) then
			at += vec(0, move.y)
		end
		places[step] = at
	end
	return places
end

-- How badly a walk goes: 0 if it keeps clear, and more the closer and sooner it meets a hazard.
local function danger(places: { vector }, near: { Threat }): number
	local total = 0
	for _, threat in near do
		local at: vector? = threat.path[1]
		for step, place in places do
			if at and threat.stride then
				at += (place - at) * math.min(1, threat.stride / math.max(1, vector.magnitude(place - at)))
			else
				at = threat.path[step]
			end
			if at then
				local gaps = vector.abs(at - place) - threat.reach
				local gap = math.max(gaps.x, gaps.y)
				if gap < MARGIN then
					total += (MARGIN - gap) ^ 2 / step * (if gap < 0 then 4 else 1)
				end
			end
		end
	end
	return total
end

-- How far a place is into the band along the edges, where a bot gets cornered.
local function cornered(place: vector): number
	local depth = vector.max(vector.zero, vec(1, 1) * OPEN_GROUND - vector.min(place, game.size - place))
	return depth.x + depth.y
end

-- Nil if it is safe to follow the route; else the safest stick, and of those the one that strays least.
function Dodge.stick(bot: Bot, route: { vector }): vector?
	local player, steps = bot.player, STEPS[Skill.of(bot).rank]
	local near = threats(bot, steps)
	if #near == 0 or danger(imagine(player, route, steps), near) == 0 then
		return nil
	end
	local goal = route[1] or player.pos
	local best, least = nil, math.huge
	for _, stick in STICKS do
		for _, length in { steps, SIDESTEP } do
			local places = imagine(player, { player.pos + stick * player.speed * STEP * length }, steps)
			local straying = vector.magnitude(places[2] - goal) + cornered(places[steps]) / 4
			local cost = danger(places, near) * 100 + straying - (if stick == bot.data.dodge then 10 else 0)
			if cost < least then
				best, least = stick, cost
			end
		end
	end
	return best
end

return Dodge
