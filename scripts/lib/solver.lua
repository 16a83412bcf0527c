--!strict
-- Finds the next shot of a puzzle in which hits are limited. Bots use it, and so does the help for someone stuck.
local Solver = {}

-- How many first hits it follows up.
local BRANCHES = 8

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

-- The first opening that leads to a win, no sooner than `from` seconds, and that `suits` if that is given.
function Solver.next_shot(player: Player, hits_left: number, from: number, suits: ((Opening) -> boolean)?): Opening?
	local bichos, budget = {}, { tries = BRANCHES }
	for _, bicho in game.bichos() do
		if bicho.shootable then
			table.insert(bichos, bicho)
		end
	end
	for _, opening in openings(bichos, hits_left, from, player) do
		if (not suits or suits(opening)) and leads_to_win(opening, bichos, hits_left - 1, budget) then
			return opening
		end
	end
	return nil
end

return Solver
