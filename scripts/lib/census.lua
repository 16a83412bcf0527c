--!strict
-- Counts bichos by type, as a goal's `rate_shot` sees them.
local Census = {}

-- Whether a type is one of these types or has one of these tags.
function Census.matches(type: string, kinds: { string }): boolean
	for _, kind in kinds do
		if game.is(type, kind) then
			return true
		end
	end
	return false
end

-- How many of a census are of these kinds, and how many are not.
function Census.split(census: Census, kinds: { string }): (number, number)
	local matching, others = 0, 0
	for type, count in census do
		if Census.matches(type, kinds) then
			matching += count
		else
			others += count
		end
	end
	return matching, others
end

-- The share of the bichos of these kinds that a shot hits, from 0 to 1.
function Census.share(hit: Census, all: Census, kinds: { string }): number
	return Census.split(hit, kinds) / math.max(1, (Census.split(all, kinds)))
end

return Census
