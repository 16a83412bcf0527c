--!strict
-- A merit is a list of numbers. More is better, and a later number only breaks a tie of those before it.
local Merit = {}

export type Merits = { [Player]: { number } }

function Merit.beats(one: { number }, other: { number }): boolean
	for index, value in one do
		if value ~= other[index] then
			return value > other[index]
		end
	end
	return false
end

-- A place is one more than the number of players who did better, so equals share one.
function Merit.places(merits: Merits): { [Player]: number }
	local places = {}
	for player, merit in merits do
		places[player] = 1
		for _, other in merits do
			places[player] += if Merit.beats(other, merit) then 1 else 0
		end
	end
	return places
end

return Merit
