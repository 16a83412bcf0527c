--!strict
-- What goals between players share: the round's clock, and the verdict on points.
-- A goal that uses the clock declares the param `round_seconds`.
local Referee = {}

-- A player, or the name of a team.
type Side = Player | string

-- Winds the clock and shows it above `caption`. With `round_seconds` at 0 there is none.
function Referee.start_clock(goal: Goal, caption: Text?)
	local seconds = goal.props.round_seconds
	goal.data.deadline = if seconds > 0 then game.tick + math.round(seconds * 60) else nil
	if goal.data.deadline then
		game.hud("clock", { at = "top", countdown = goal.data.deadline })
	end
	if caption then
		game.hud("clock_caption", { at = "top", text = caption, size = "small" })
	end
end

function Referee.hide_clock()
	game.hud("clock", nil)
end

-- Whether the clock has ended the round. With fewer than two sides it starts again instead.
function Referee.time_is_up(goal: Goal, sides: number): boolean
	local deadline = goal.data.deadline
	if not deadline or game.tick < deadline or game.outcome() ~= "running" then
		return false
	end
	if sides < 2 then
		Referee.start_clock(goal)
	end
	return sides >= 2
end

-- Each player's `score`, as points for `decide`.
function Referee.scores(players: { Player }): { [Side]: number }
	local points: { [Side]: number } = {}
	for _, player in players do
		points[player] = player.score
	end
	return points
end

-- Gives the round to the side with the most points. A tie, or no side at all, is a draw.
function Referee.decide(points: { [Side]: number })
	local leader: Side?, most = nil, -math.huge
	for side, score in points do
		if score > most then
			leader, most = side, score
		elseif score == most then
			leader = nil
		end
	end
	if leader then
		game.win(leader)
	else
		game.draw()
	end
end

return Referee
