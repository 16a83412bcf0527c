--!strict
-- The finishing order, its points, when a race ends, and the cup.
local Records = require("race:records")
local Referee = require("base:referee")

local Finish = {}

-- It outlasts a player who leaves.
type Arrival = { key: string, name: string, time: number }
-- What this reads of a run. `passing` numbers its last gate among all that anyone has passed.
type Progress = { splits: { number }, passing: number }

-- By place. Later places get 1.
local POINTS = { 10, 8, 6, 5, 4, 3, 2 }
local STANDINGS_SHOWN = 6
-- How long people who have finished wait for bots.
local WAIT_FOR_BOTS_SECONDS = 6
local RESULTS_SECONDS = 4
-- The time left shows from here on.
local WARNING_SECONDS = 30

local function place_of(goal: Goal, player: Player): number?
	for place, arrival in goal.data.arrivals :: { Arrival } do
		if arrival.key == player.key then
			return place
		end
	end
	return nil
end

-- Those who have not finished: the most gates first, then whoever passed their last gate sooner.
local function still_running(goal: Goal): { Player }
	local runners: { Player } = {}
	for _, player in game.players() do
		if not place_of(goal, player) then
			table.insert(runners, player)
		end
	end
	table.sort(runners, function(a: Player, b: Player): boolean
		local one: Progress, other: Progress = a.data.run, b.data.run
		if #one.splits ~= #other.splits then
			return #one.splits > #other.splits
		end
		return if one.passing == other.passing then a.id < b.id else one.passing < other.passing
	end)
	return runners
end

local function show_standings(goal: Goal)
	local lines: { HudItem } = {}
	local size = if goal.data.over then "normal" else "small"
	for place, arrival in goal.data.arrivals :: { Arrival } do
		local time = Records.format(arrival.time)
		local text: { any } = { "{1}. {2}  {3}  +{4}", place, arrival.name, time, POINTS[place] or 1 }
		lines[place] = { text = text, size = size, color = if place == 1 then "yellow" else "green" }
	end
	for _, player in still_running(goal) do
		local text: { any } = { "{1}. {2}", #lines + 1, player.name }
		table.insert(lines, { text = text, size = size, color = player.color } :: HudItem)
	end
	local shown: { HudItem } = table.move(lines, 1, STANDINGS_SHOWN, 1, {})
	local at = if goal.data.over then "center" else "top_right"
	game.hud("standings", if shown[1] then { at = at, column = shown, boxed = true } else nil)
end

local function close_within(goal: Goal, seconds: number)
	goal.data.deadline = math.min(goal.data.deadline, game.tick + math.round(seconds * 60))
end

local function has_a_person(players: { Player }): boolean
	for _, player in players do
		if not player.bot then
			return true
		end
	end
	return false
end

local function review(goal: Goal)
	local runners = still_running(goal)
	if goal.data.arrivals[1] and not runners[1] then
		close_within(goal, 0)
	elseif has_a_person(game.players()) and not has_a_person(runners) then
		close_within(goal, WAIT_FOR_BOTS_SECONDS)
	end
	show_standings(goal)
end

function Finish.race_opened(goal: Goal)
	if game.data.cup_over then
		game.data.cup_over = nil
		for _, player in game.players() do
			player.score = 0
		end
	end
	goal:cancel("decide")
	goal.data.arrivals, goal.data.passings, goal.data.over = {}, 0, false
	goal.data.deadline = game.tick + math.round((goal.props.countdown_seconds + goal.props.round_seconds) * 60)
	show_standings(goal)
end

function Finish.gate_passed(goal: Goal, player: Player)
	local run = player.data.run
	goal.data.passings += 1
	run.passing = goal.data.passings
	-- Someone who leaves and runs again may better their time, but has had their place.
	if run.time and not goal.data.over and not place_of(goal, player) then
		table.insert(goal.data.arrivals, { key = player.key, name = player.name, time = run.time })
		local points = POINTS[#goal.data.arrivals] or 1
		player.score += points
		game.popup(`+{points}`, player.pos, player.color)
		-- Bots hurry nobody.
		if not player.bot or not has_a_person(game.players()) then
			close_within(goal, goal.props.closing_seconds)
		end
	end
	review(goal)
end

function Finish.on_join(goal: Goal, _: Player, starting: boolean)
	if not starting then
		show_standings(goal)
	end
end

function Finish.on_leave(goal: Goal)
	review(goal)
end

function Finish.on_tick(goal: Goal)
	local left = goal.data.deadline - game.tick
	if goal.data.over or not game.players()[1] then
		return
	elseif left <= 0 then
		goal.data.over = true
		show_standings(goal)
		goal:after(RESULTS_SECONDS, "decide")
	end
	local warning: HudItem = { at = "top", text = "Race ends in", countdown = goal.data.deadline, color = "orange" }
	game.hud("limit", if left > 0 and left <= WARNING_SECONDS * 60 then warning else nil)
end

local function award_cup()
	game.data.cup_over = true
	local most = 0
	for _, player in game.players() do
		most = math.max(most, player.score)
	end
	for _, player in game.players() do
		if most > 0 and player.score == most then
			local text: { any } = { "{1} takes the cup with {2} points", player.name, most }
			game.say(text)
			game.hud("cup", { text = text, icon = "race:medals#0", size = "large", color = "yellow", boxed = true })
		end
	end
end

-- The timer. The race goes to the best placed of those who are still here.
function Finish.decide(goal: Goal)
	game.hud("standings", nil)
	if goal.props.next ~= "" then
		game.next_level(goal.props.next)
	end
	if goal.props.final then
		award_cup()
	end
	local merits: { [Player | string]: number } = {}
	for _, player in game.players() do
		local place = place_of(goal, player)
		if place then
			merits[player] = -place
		end
	end
	Referee.decide(merits)
end

return Finish
