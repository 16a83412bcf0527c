--!strict
-- A capture, or slaying the guardian, is a point for the team. The first to `captures` wins, or else the leader when
-- the clock runs out.
local Referee = require("base:referee")
local Teams = require("base:teams")

local Captures = {}

-- What a point adds to the player's own score, where a kill adds 1.
local BONUS = 5

local function show_points(goal: Goal)
	local points = goal.data.points
	game.hud("captures", { at = "top", size = "large", text = { "Red {1} : {2} Blue", points.red, points.blue } })
end

local function award(goal: Goal, player: Player)
	if game.outcome() == "running" and Teams.are_opposed() then
		goal.data.points[player.team] += 1
		player.score += BONUS
		show_points(goal)
	end
end

function Captures.on_start(goal: Goal)
	goal.data.points = { red = 0, blue = 0 }
	show_points(goal)
	Referee.start_clock(goal, { "First to {1}", goal.props.captures })
end

function Captures.on_tick(goal: Goal)
	local points = goal.data.points
	local reached = math.max(points.red, points.blue) >= goal.props.captures
	if reached or Referee.time_is_up(goal, if Teams.are_opposed() then 2 else 1) then
		Referee.decide(points)
	end
end

-- For a script that stops the round early, as the party's does.
function Captures.team_points(goal: Goal): { [string]: number }
	return table.clone(goal.data.points)
end

Captures.round_restarted = Captures.on_start
Captures.flag_captured = award
Captures.guardian_slain = award
Captures.on_end = Referee.hide_clock

return Captures
