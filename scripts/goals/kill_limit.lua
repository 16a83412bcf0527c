--!strict
-- The first player whose `score` reaches `kills` wins, or else the leader when the clock runs out.
-- The mode keeps the scores, and clears them when a round starts.
local Referee = require("base:referee")

local KillLimit = {}

local function anyone_has(score: number, players: { Player }): boolean
	for _, player in players do
		if player.score >= score then
			return true
		end
	end
	return false
end

function KillLimit.on_start(goal: Goal)
	Referee.start_clock(goal, { "First to {1}", goal.props.kills })
end

-- Judging at the end of the tick lets two players reach the limit together.
function KillLimit.on_tick(goal: Goal)
	local players = game.players()
	if anyone_has(goal.props.kills, players) or Referee.time_is_up(goal, #players) then
		Referee.decide(Referee.scores(players))
	end
end

KillLimit.on_end = Referee.hide_clock

return KillLimit
