--!strict
-- A bot's picture of the tiles, with some colours of door swapped in its mind. Cells are numbered along the rows.
local Floor = {}

export type Floor = {
	columns: number,
	-- Where a body can stand, and where a beam can go once the bricks are broken.
	walkable: { [number]: boolean },
	clear: { [number]: boolean },
	-- 1 for a mirror that turns a beam heading right downward, and -1 for the other kind.
	mirrors: { [number]: number },
}

Floor.COLOURS = { "amber", "lime", "violet" }
local BRICKWORK, GLASS = "base:brickwork", "base:glass_pane"
local MIRRORS: { [string]: number } = { ["base:mirror_backslash"] = 1, ["base:mirror_slash"] = -1 }

-- There is one more than the level has, always shut, so that the end of a row does not lead into the next.
local function columns(): number
	return math.ceil(game.size.x / game.tile_size) + 1
end

function Floor.cell(pos: vector): number
	return pos.y // game.tile_size * columns() + pos.x // game.tile_size
end

function Floor.centre(cell: number): vector
	return vec(cell % columns() + 0.5, cell // columns() + 0.5) * game.tile_size
end

-- The floor as it would be after throwing the switches whose bits are set in `thrown`.
function Floor.imagine(thrown: number): Floor
	local swapped: { [string]: boolean } = {}
	for index, colour in Floor.COLOURS do
		if bit32.btest(thrown, 2 ^ (index - 1)) then
			swapped[`base:door_{colour}`], swapped[`base:door_{colour}_open`] = true, true
		end
	end
	local floor: Floor = { columns = columns(), walkable = {}, clear = {}, mirrors = {} }
	for cell = 0, floor.columns * math.ceil(game.size.y / game.tile_size) - 1 do
		local pos = Floor.centre(cell)
		if pos.x > game.size.x then
			continue
		end
		local tile = game.tile(pos)
		floor.mirrors[cell] = if tile then MIRRORS[tile] else nil
		local open = tile == nil or game.is_free(pos, 1) ~= (swapped[tile] == true)
		floor.walkable[cell] = open
		floor.clear[cell] = open or tile == BRICKWORK or tile == GLASS
	end
	return floor
end

-- How many steps each cell is from the nearest of `from`, over the cells that are `open`.
function Floor.flood(floor: Floor, from: { number }, open: { [number]: boolean }): { [number]: number }
	local steps, queue, ways = {}, table.clone(from), { 1, -1, floor.columns, -floor.columns }
	for _, cell in from do
		steps[cell] = 0
	end
	for _, cell in queue do
		for _, way in ways do
			local beside = cell + way
			if open[beside] and not steps[beside] then
				steps[beside] = steps[cell] + 1
				queue[#queue + 1] = beside
			end
		end
	end
	return steps
end

-- The cells that a cross from this one covers, round mirrors. With `to_bricks`, each arm ends at the first brick.
function Floor.cross(floor: Floor, from: number, to_bricks: boolean?): { number }
	local cells = { from }
	for _, way in { 1, -1, floor.columns, -floor.columns } do
		local cell = from + way
		while cell ~= from do
			local mirror = floor.mirrors[cell]
			if mirror then
				way = mirror * floor.columns // way
			elseif floor.clear[cell] and not (to_bricks and game.tile(Floor.centre(cell)) == BRICKWORK) then
				table.insert(cells, cell)
			else
				break
			end
			cell += way
		end
	end
	return cells
end

return Floor
