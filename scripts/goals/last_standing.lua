--!strict
-- The last team, or player without one, to have a life wins. When the clock runs out, the best score among those
-- still in does. The mode keeps `lives` and `score`.
local Referee = require("base:referee")

local LastStanding = {}

function LastStanding.on_start(goal: Goal)
	Referee.start_clock(goal)
end

-- A mode emits this when it starts the round again.
LastStanding.round_restarted = LastStanding.on_start

-- Judging at the end of the tick lets the last lives go together.
function LastStanding.on_tick(goal: Goal)
	local scores: { [Player | string]: number } = {}
	local standing = {}
	for _, player in game.players() do
		local side = player.team or player
		scores[side] = (scores[side] or 0) + player.score
		standing[side] = standing[side] or player.lives > 0
	end

	local sides, left, points = 0, 0, {}
	for side, score in scores do
		sides += 1
		if standing[side] then
			left += 1
			points[side] = score
		end
	end
	if Referee.time_is_up(goal, sides) or (sides >= 2 and left < 2) then
		Referee.decide(points)
	end
end

LastStanding.on_end = Referee.hide_clock

return LastStanding
