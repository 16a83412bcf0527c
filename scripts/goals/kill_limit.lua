--!strict
-- The first player whose `score` reaches `kills` wins, or else the leader when the clock runs out.
-- The mode keeps the scores, and clears them when a round starts.
local Referee = require("base:referee")

local KillLimit = {}

-- The best score, and who has it unless it is shared.
local function lead(players: { Player }): (number, Player?)
	local best, leader = -math.huge, nil :: Player?
	for _, player in players do
		local score = player.score
		if score >= best then
			best, leader = score, if score > best then player else nil
		end
	end
	return best, leader
end

local function show_lead(goal: Goal, best: number, leader: Player?)
	if best == goal.data.best and leader == goal.data.leader then
		return
	end
	goal.data.best, goal.data.leader = best, leader
	local text: Text = if leader
		then { "{1} leads with {2}", leader.name :: any, best }
		else { "Tied at {1}", best :: any }
	game.hud("clock_lead", if best > 0 then { at = "top", text = text, size = "small" } else nil)
end

function KillLimit.on_start(goal: Goal)
	Referee.start_clock(goal, { "First to {1}", goal.props.kills })
end

-- Judging at the end of the tick lets two players reach the limit together.
function KillLimit.on_tick(goal: Goal)
	local players = game.players()
	local best, leader = lead(players)
	show_lead(goal, best, leader)
	if best >= goal.props.kills or Referee.time_is_up(goal, #players) then
		Referee.decide(Referee.scores(players))
	end
end

KillLimit.on_end = Referee.hide_clock

return KillLimit
