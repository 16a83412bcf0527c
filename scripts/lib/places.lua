--!strict
-- Where players enter the arena: the level's starts for a round, and safe places after a death.
local Teams = require("base:teams")

local Places = {}

-- Each respawn weighs at most this many places, however many play.
local TRIES = 12
-- An enemy this far off is no danger. Nor is a hazard at HAZARD_RANGE, or anyone in line beyond SIGHT.
local ENEMY_RANGE = 240
local HAZARD_RANGE = 120
local SIGHT = 1024
local AXES = { vec(1, 0), vec(0, 1), vec(-1, 0), vec(0, -1) }

-- From 0 for something at `pos`, to 1 for something out of range or nothing.
local function clearance(pos: vector, thing: Entity?, range: number): number
	return if thing then math.min(vector.magnitude(thing.pos - pos) / range, 1) else 1
end

-- Looks along both sides of the body, in each of the four directions.
local function is_in_line(player: Player, pos: vector): boolean
	for _, axis in AXES do
		for side = -1, 1, 2 do
			local from = pos + vec(axis.y, axis.x) * side * player.size * 0.4
			local _, _, other = game.raycast(from, from + axis * SIGHT, "player")
			if other and Teams.is_enemy(player, other) then
				return true
			end
		end
	end
	return false
end

-- From 0 to 1, which is away from enemies and hazards and out of every enemy's line of fire.
local function safety(player: Player, pos: vector): number
	local rating = clearance(pos, game.near(pos, HAZARD_RANGE, "hazard")[1], HAZARD_RANGE)
	for _, other in game.near(pos, ENEMY_RANGE, "player") do
		if Teams.is_enemy(player, other) then
			rating *= clearance(pos, other, ENEMY_RANGE)
			break
		end
	end
	return if is_in_line(player, pos) then rating / 2 else rating
end

-- Whether one can walk from here to the action. A level may have pockets that walls seal off.
local function is_connected(player: Player, pos: vector): boolean
	if game.tile_size == 0 then
		return true
	end
	local anchor: any = game.nearest(pos, "player", player) or game.starts()[1]
	return anchor == nil or game.path(pos, anchor.pos, player.size.x) ~= nil
end

-- The safest of a few random places, within the area of `start` if there is one.
function Places.safe(player: Player, start: Start?): vector
	local size = player.size.x
	local best: vector?, best_rating = nil, -1
	for _ = 1, TRIES do
		local pos = if start
			then start.pos + start.area * vec(game.random() - 0.5, game.random() - 0.5)
			else game.random_place(size)
		local rating = if game.is_free(pos, size) then safety(player, pos) else -1
		if rating > best_rating and is_connected(player, pos) then
			best, best_rating = pos, rating
			if rating == 1 then
				break
			end
		end
	end
	local fallback = start or game.starts()[1]
	return best or if fallback then fallback.pos else game.random_place(size)
end

-- Takes the first start that suits a player off the list. One with an area goes to the back, to serve again.
local function take_start(starts: { Start }, player: Player): Start?
	for index, start in starts do
		if start.team == player.team or start.team == nil or player.team == nil then
			table.remove(starts, index)
			if start.area ~= vector.zero then
				table.insert(starts, start)
			end
			return start
		end
	end
	return nil
end

-- Spawns players at their team's starts, in order. Those for whom none is left get safe places.
function Places.line_up(players: { Player })
	local starts = game.starts()
	for _, player in players do
		player:remove()
	end
	for _, player in players do
		local start = take_start(starts, player)
		player:spawn(if start and start.area == vector.zero then start.pos else Places.safe(player, start))
	end
end

return Places
