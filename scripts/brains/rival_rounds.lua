--!strict
-- How the PvP brain spots an enemy who walks the same round again and again, and where that will take them.
local Rounds = {}

-- `trail` has their places at the last glances, newest first. `misfits` has, for a round of each number of glances, how
-- far they have lately been from where they were that long before, in px.
export type Study = { trail: { vector }, misfits: { number }, tick: number }

local LONGEST_TICKS = 170
local FIRST_MISFIT, CLOSE_FIT, LEARNING = 40, 16, 0.15

function Rounds.new(): Study
	return { trail = {}, misfits = {}, tick = 0 }
end

-- Notes a glance. They come `every` so many ticks, and after a gap it begins again.
function Rounds.note(study: Study, pos: vector, every: number)
	if game.tick ~= study.tick + every then
		study.trail, study.misfits = {}, {}
	end
	for glances, before in study.trail do
		local misfit = math.min(vector.magnitude(pos - before), FIRST_MISFIT)
		study.misfits[glances] = math.lerp(study.misfits[glances] or FIRST_MISFIT, misfit, LEARNING)
	end
	table.insert(study.trail, 1, pos)
	study.trail[LONGEST_TICKS // every + 1], study.tick = nil, game.tick
end

-- Their place this many ticks on and their px a tick then, if they keep to a round.
function Rounds.foresee(study: Study, ticks: number, every: number): (vector?, vector)
	local ahead = ticks / every
	local round: number?, least = nil, CLOSE_FIT
	for glances = math.ceil(ahead) + 1, #study.misfits - 1 do
		if study.misfits[glances] < least then
			round, least = glances, study.misfits[glances]
		end
	end
	if not round then
		return nil, vector.zero
	end
	local index, share = math.modf(round - ahead + 1)
	local later, earlier = study.trail[index], study.trail[index + 1]
	return later + (earlier - later) * share, (study.trail[index - 1] - later) / every
end

return Rounds
