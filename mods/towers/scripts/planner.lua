--!strict
-- Where a bot builds. Its maze is square rings about the core, with doors on opposite sides by turns. It reads the way
-- from the arrows, as a person does, and plugs a ring wherever the way crosses it but at the door.
local Grid = require("grid")

local Planner = {}

-- Their distances from the core, in squares.
local RINGS = { 2, 4, 6, 8 }
-- A square is as good as the number of arrows this near to it.
local COVER = 110
local VEIN_WORTH = 1.5
-- The share of that worth which is lost with each ring outward: moths pass only the towers near the core.
local RING_COST = 0.12

-- Squares at which building was refused, until which tick.
type Avoid = { [vector]: number }

local function is_avoided(avoid: Avoid, square: vector): boolean
	return (avoid[square] or 0) > game.tick
end

-- The innermost door faces away from the first burrow.
local function door(core: vector, index: number): vector
	local burrow = game.bichos("burrow")[1]
	local away = if burrow and burrow.pos.x > core.x then -1 else 1
	return core + vec(away * (if index % 2 == 1 then 1 else -1) * RINGS[index] * game.tile_size, 0)
end

-- Which ring a square belongs to, if it is part of one's wall.
local function ring_of(core: vector, square: vector, doors: { vector }): number?
	local apart = vector.abs(square - core) / game.tile_size
	local index = table.find(RINGS, math.round(math.max(apart.x, apart.y)))
	return if index and square ~= doors[index] then index else nil
end

local function doors_of(core: vector): { vector }
	local doors = {}
	for index in RINGS do
		doors[index] = door(core, index)
	end
	return doors
end

-- The innermost hole in the first few rings.
function Planner.wall(core: vector, rings: number, avoid: Avoid): vector?
	local doors = doors_of(core)
	local best: vector?, best_ring = nil, rings + 1
	for _, arrow in game.bichos("arrow") do
		local square = Grid.snap(arrow.pos)
		local ring = ring_of(core, square, doors)
		if ring and ring < best_ring and Grid.is_buildable(square) and not is_avoided(avoid, square) then
			best, best_ring = square, ring
		end
	end
	return best
end

-- The wall or open square of a ring that covers most of the way.
function Planner.tower(core: vector, avoid: Avoid): vector?
	local doors, reach = doors_of(core), RINGS[#RINGS]
	local best: vector?, best_worth = nil, 0
	for x = -reach, reach do
		for y = -reach, reach do
			local square = core + vec(x, y) * game.tile_size
			local ring = ring_of(core, square, doors)
			if not ring or is_avoided(avoid, square) then
				continue
			end
			local old = Grid.tower_at(square)
			if Grid.is_buildable(square) or (old and old:is("wall")) then
				-- Chance keeps two bots from choosing alike.
				local worth = (#game.near(square, COVER, "arrow") + 2 * game.random()) * (1 - RING_COST * ring)
				worth *= if game.tile(square) == "towers:vein" then VEIN_WORTH else 1
				if worth > best_worth then
					best, best_worth = square, worth
				end
			end
		end
	end
	return best
end

return Planner
