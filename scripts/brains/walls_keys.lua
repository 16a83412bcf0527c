--!strict
-- Works out which switch or bricks stand between a bot and its prey.
local Floor = require("base:walls_floor")

local Keys = {}

type Cells = { [number]: number }
-- A way of leaving the doors, where the bot would then stand, and the first switch on the way there.
type Idea = { thrown: number, cell: number, first: Bicho? }

-- In a puzzle it watches where the prey goes for this long, in steps of this many seconds.
local WATCH_SECONDS, WATCH_STEP = 14, 0.25
-- How many of the bricks that are nearest to prey it considers.
local PICKS = 3

-- For each of the prey, the cells that it passes through.
local function tracks(prey: { Bicho }, seconds: number): { { [number]: boolean } }
	local all = {}
	for index, bicho in prey do
		all[index] = {}
		for moment = 0, seconds, WATCH_STEP do
			all[index][Floor.cell(game.forecast(bicho, moment))] = true
		end
	end
	return all
end

-- A cell within reach whose cross meets at least `needed` of the tracks.
local function vantage(floor: any, reach: Cells, paths: { any }, needed: number, to_bricks: boolean?): number?
	local met: Cells = {}
	for _, path in paths do
		local seen_from = {}
		for cell in path do
			for _, from in Floor.cross(floor, cell, to_bricks) do
				if reach[from] and not seen_from[from] then
					seen_from[from], met[from] = true, (met[from] or 0) + 1
					if met[from] >= needed then
						return from
					end
				end
			end
		end
	end
	return nil
end

-- The first switch of the shortest series that gives a vantage, or else the vantage that there already is.
local function search(start: number, paths: { any }, needed: number): (Bicho?, number?)
	local ideas: { Idea }, tried = { { thrown = 0, cell = start } }, { [0] = true }
	for _, idea in ideas do
		local floor = Floor.imagine(idea.thrown)
		local reach = Floor.flood(floor, { idea.cell }, floor.walkable)
		local spot = vantage(floor, reach, paths, needed)
		if spot then
			return idea.first, spot
		end
		for index, colour in Floor.COLOURS do
			local thrown = bit32.bxor(idea.thrown, 2 ^ (index - 1))
			local switches = game.bichos(`base:switch_{colour}`)
			for _, switch in switches do
				local from = vantage(floor, reach, { { [Floor.cell(switch.pos)] = true } }, 1)
				local key = thrown + (if #switches > 1 then switch.id * 2 ^ #Floor.COLOURS else 0)
				if from and not tried[key] then
					tried[key] = true
					ideas[#ideas + 1] = { thrown = thrown, cell = from, first = idea.first or switch }
				end
			end
		end
	end
	return nil, nil
end

-- The bricks at the edge of the bot's ground that have the fewest cells between them and prey.
local function bricks_toward(floor: any, reach: Cells, prey: { Bicho }): { Bicho }
	local lairs: { number }, edge: { Bicho }, costs: { [Bicho]: number } = {}, {}, {}
	for index, bicho in prey do
		lairs[index] = Floor.cell(bicho.pos)
	end
	local depth = Floor.flood(floor, lairs, floor.clear)
	for _, brick in game.bichos("breakable") do
		local cell = Floor.cell(brick.pos)
		local walk = reach[cell - 1] or reach[cell + 1] or reach[cell - floor.columns] or reach[cell + floor.columns]
		if walk and depth[cell] then
			costs[brick] = depth[cell] + walk / floor.columns
			table.insert(edge, brick)
		end
	end
	table.sort(edge, function(a: Bicho, b: Bicho): boolean
		return costs[a] < costs[b]
	end)
	return table.move(edge, 1, PICKS, 1, {})
end

local function bricks_in_cross(floor: any, spot: number): { Bicho }
	local cross, found = Floor.cross(floor, spot), {}
	for _, brick in game.bichos("breakable") do
		if table.find(cross, Floor.cell(brick.pos)) then
			table.insert(found, brick)
		end
	end
	return found
end

-- What to shoot next to get at the prey: at all of it at once if `all_at_once`.
function Keys.find(player: Player, all_at_once: boolean): { Bicho }
	local prey, start = game.bichos("bicho"), Floor.cell(player.pos)
	local floor = Floor.imagine(0)
	local reach = Floor.flood(floor, { start }, floor.walkable)
	local paths = tracks(prey, if all_at_once then WATCH_SECONDS else 0)
	local needed = if all_at_once then #prey else 1
	if vantage(floor, reach, paths, needed, true) then
		return {}
	end
	local switch: Bicho?, behind_bricks: number? = search(start, paths, needed)
	if all_at_once and behind_bricks then
		local bricks = bricks_in_cross(floor, behind_bricks)
		return if #bricks > 0 or not switch then bricks else { switch }
	end
	if not switch then
		return bricks_toward(floor, reach, prey)
	end
	local cell = Floor.cell(switch.pos)
	return if vantage(floor, reach, { { [cell] = true } }, 1, true) then { switch } else bricks_in_cross(floor, cell)
end

return Keys
