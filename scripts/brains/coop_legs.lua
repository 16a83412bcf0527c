--!strict
-- Walks a cooperative bot along a route, and steps out of the way of hazards.
local Tactics = require("base:coop_tactics")

local Legs = {}

-- It imagines each move this many steps ahead, each of this many seconds.
local STEPS, STEP = 8, 1 / 15
-- In px: how far it looks for hazards, and the gap that it wants from them.
local SIGHT, MARGIN = 340, 14
local STICKS =
	{ vec(0, 0), vec(1, 0), vec(-1, 0), vec(0, 1), vec(0, -1), vec(1, 1), vec(-1, 1), vec(1, -1), vec(-1, -1) }

type Threat = { reach: vector, path: { vector } }

-- A walker has full speed on both axes, so only the longer one counts.
local function span(offset: vector): number
	return math.max(math.abs(offset.x), math.abs(offset.y))
end

-- The corners of a walk to a spot and the seconds that it takes, or nil if there is no way.
function Legs.route(player: Player, spot: vector): ({ vector }?, number)
	local size = player.size.x
	if not game.is_free(spot, size) then
		return nil, 0
	end
	local from, length = player.pos, 0
	local route = if game.tile_size > 0 then game.path(from, spot, size) else { spot }
	for _, corner in route or {} do
		length += span(corner - from)
		from = corner
	end
	return route, length / player.speed
end

-- The stick that follows a route. It drops the corners that it has reached.
function Legs.follow(player: Player, route: { vector }): vector
	local pos = player.pos
	while route[1] and span(route[1] - pos) < 0.5 do
		table.remove(route, 1)
	end
	if not route[1] then
		return vector.zero
	end
	-- Full tilt, but for a last short step that lands on the spot.
	return vector.clamp((route[1] - pos) * 60 / player.speed, vec(-1, -1), vec(1, 1))
end

local function threats(bot: Bot): { Threat }
	local player, found = bot.player, {}
	for index, hazard in game.near(player.pos, SIGHT, "hazard") do
		local path: { vector } = {}
		for step = 1, STEPS do
			table.insert(path, game.forecast(hazard, step * STEP))
		end
		found[index] = { reach = (hazard.size + player.size) / 2, path = path }
	end
	for _, box in Tactics.dangers(bot) do
		local path: { vector } = {}
		for step = 1, STEPS do
			local seconds = step * STEP
			local live = seconds + STEP >= (box.from or 0) and seconds - STEP <= (box.to or math.huge)
			table.insert(path, if live then box.pos + (box.vel or vector.zero) * seconds else -game.size)
		end
		table.insert(found, { reach = (box.size + player.size) / 2, path = path })
	end
	return found
end

-- How badly a walk toward a point goes: 0 if it keeps clear, and more the closer and sooner it meets a hazard.
local function danger(player: Player, toward: vector, near: { Threat }): number
	local from, stride, total = player.pos, vec(1, 1) * player.speed * STEP, 0
	local size = player.size.x
	for step = 1, STEPS do
		local move = vector.clamp(toward - from, -stride, stride)
		if game.is_free(from + move, size) then
			from += move
		end
		for _, threat in near do
			local gaps = vector.abs(threat.path[step] - from) - threat.reach
			local gap = math.max(gaps.x, gaps.y)
			if gap < MARGIN then
				total += (MARGIN - gap) ^ 2 / step
			end
		end
	end
	return total
end

-- Nil if it is safe to walk toward `goal`; else the safest stick, and of those the one that strays least.
function Legs.dodge(bot: Bot, goal: vector): vector?
	local player, near = bot.player, threats(bot)
	if #near == 0 or danger(player, goal, near) == 0 then
		return nil
	end
	local pos, half = player.pos, player.size / 2
	local best, least = nil, math.huge
	for _, stick in STICKS do
		local toward = vector.clamp(pos + stick * player.speed, half, game.size - half)
		local cost = danger(player, toward, near) * 100 + vector.magnitude(pos + stick * 30 - goal)
		if cost < least then
			best, least = stick, cost
		end
	end
	return best
end

return Legs
