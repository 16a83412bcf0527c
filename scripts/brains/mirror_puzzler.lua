--!strict
-- Thinks a few shots ahead through the mirrors that turn, by following beams from tile to tile as a person would.
local Optics = require("base:mirror_optics")

local Puzzler = {}

local WAYS = { vec(1, 0), vec(0, 1), vec(-1, 0), vec(0, -1) }
-- A beam ends after this many bends, and the search after this many settings of the mirrors.
local MOST_BENDS, MOST_SETTINGS = 8, 256

-- What stands still, by the centre of its tile. A setting has one bit for each swivel, set if that leans like a slash.
type Board = { bits: { [vector]: number }, prey: { [vector]: boolean }, skulls: { [vector]: boolean } }

local function tile_centre(pos: vector): vector
	return (pos // game.tile_size + vec(0.5, 0.5)) * game.tile_size
end

local function standing(kind: string): { [vector]: boolean }
	local places = {}
	for _, bicho in game.bichos(kind) do
		if bicho.vel == vector.zero then
			places[tile_centre(bicho.pos)] = true
		end
	end
	return places
end

local function survey(): (Board, number)
	local bits, setting = {}, 0
	for index, swivel in game.bichos("swivel") do
		if swivel.pos == tile_centre(swivel.pos) then
			bits[swivel.pos] = bit32.lshift(1, index - 1)
			setting += bits[swivel.pos] * (math.round(swivel.angle / 90) % 2)
		end
	end
	return { bits = bits, prey = standing("bicho"), skulls = standing("base:skull") }, setting
end

-- The tiles that one beam crosses, in order.
local function trace(board: Board, setting: number, from: vector, way: vector): { vector }
	local crossed, bends = {}, 0
	local pos = from + way * game.tile_size
	while bends <= MOST_BENDS and vector.clamp(pos, vector.zero, game.size) == pos and not Optics.stops(pos) do
		table.insert(crossed, pos)
		local bit = board.bits[pos]
		local lean = if bit then (if bit32.btest(setting, bit) then -45 else 45) else Optics.tile_lean(pos)
		if lean then
			way = vector.floor(Optics.reflect(way, lean) + vec(0.5, 0.5))
			bends += 1
		end
		pos += way * game.tile_size
	end
	return crossed
end

-- The nearest place on each side of each swivel that the player can walk to, and shoot it from.
local function windows(board: Board, player: Player): { vector }
	local found = {}
	for swivel in board.bits do
		for _, way in WAYS do
			for _, pos in trace(board, 0, swivel, way) do
				if board.bits[pos] then
					break
				elseif game.is_free(pos, player.size.x) and game.route(pos, player.pos) then
					table.insert(found, pos)
					break
				end
			end
		end
	end
	table.sort(found, function(a: vector, b: vector)
		return vector.magnitude(a - player.pos) < vector.magnitude(b - player.pos)
	end)
	return found
end

-- The setting that a shot leaves and how much prey it takes, or nil if it hits a skull.
local function imagine(board: Board, setting: number, spot: vector): (number?, number)
	local turned, taken, seen = 0, 0, {}
	for _, way in WAYS do
		for _, pos in trace(board, setting, spot, way) do
			if board.skulls[pos] then
				return nil, 0
			end
			turned = bit32.bor(turned, board.bits[pos] or 0)
			taken += if board.prey[pos] and not seen[pos] then 1 else 0
			seen[pos] = true
		end
	end
	return bit32.bxor(setting, turned), taken
end

-- Where to fire from next, on the shortest way to a shot that takes `needed` bichos with none hit before it.
function Puzzler.next_spot(player: Player, needed: number): vector?
	local board, start = survey()
	local spots = windows(board, player)
	local queue, first_spots = { start }, {} :: { [number]: vector }
	local index = 1
	while queue[index] and index <= MOST_SETTINGS do
		local setting = queue[index]
		for _, spot in spots do
			local after, taken = imagine(board, setting, spot)
			if taken >= needed then
				return first_spots[setting] or spot
			elseif after and taken == 0 and after ~= start and not first_spots[after] then
				first_spots[after] = first_spots[setting] or spot
				table.insert(queue, after)
			end
		end
		index += 1
	end
	return nil
end

return Puzzler
