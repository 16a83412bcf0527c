--!strict
-- Finds the next shot of a puzzle in which hits are limited. Bots use it, and so does the help for someone stuck.
local Solver = {}

-- How many first hits it follows up.
local BRANCHES = 8
-- The most openings that it asks for, and in ticks, the least that one must last and the step in which it checks that.
local MOST, OPEN, GLANCE = 48, 12, 3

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
	return game.openings({
		bichos = bichos,
		at_least = 1 / hits_left,
		from = from,
		to = from + 20,
		by = by,
		open = OPEN / 60,
		limit = MOST,
	})
end

local function can_reach(player: Player, spot: vector): boolean
	return game.tile_size == 0 or (game.is_free(spot, player.size.x) and game.route(spot, player.pos) ~= nil)
end

-- The first part of an opening in which another spot takes as many bichos.
local function moved_to(opening: Opening, player: Player, spot: vector): Opening?
	local first: number?, last = nil, 0
	for tick = opening.first, opening.last, GLANCE do
		if #without(opening.hits, game.would_hit(player, spot, (tick - game.tick) / 60) :: any) == 0 then
			first, last = first or tick, tick
		elseif first and last - first >= OPEN then
			break
		else
			first = nil
		end
	end
	if first and last - first >= OPEN then
		return { pos = spot, first = first, last = last, hits = opening.hits, rating = opening.rating }
	end
	return nil
end

-- `game.openings` may name a spot behind glass. The same shot can often be taken from further along its row or column.
function Solver.within_reach(opening: Opening, player: Player): Opening?
	if can_reach(player, opening.pos) then
		return opening
	end
	for _, way in { vec(0, 1), vec(0, -1), vec(1, 0), vec(-1, 0) } do
		for distance = game.tile_size, vector.dot(game.size, vector.abs(way)), game.tile_size do
			local spot = opening.pos + way * distance
			if can_reach(player, spot) then
				local moved = moved_to(opening, player, spot)
				if moved then
					return moved
				end
				break
			end
		end
	end
	return nil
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

-- The first opening that leads to a win, no sooner than `from` seconds, and that `suits` if that is given.
function Solver.next_shot(player: Player, hits_left: number, from: number, suits: ((Opening) -> boolean)?): Opening?
	local bichos, budget = {}, { tries = BRANCHES }
	for _, bicho in game.bichos() do
		if bicho.shootable then
			table.insert(bichos, bicho)
		end
	end
	for _, found in openings(bichos, hits_left, from, player) do
		local opening = Solver.within_reach(found, player)
		if opening and (not suits or suits(opening)) and leads_to_win(opening, bichos, hits_left - 1, budget) then
			return opening
		end
	end
	return nil
end

return Solver
