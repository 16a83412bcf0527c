--!strict
-- Eliminate the `targets`: within `max_hits` hits if that is set, and with `spare_others`, touching nothing else.
local Census = require("base:census")

local Clear = {}

-- Shots this soon after a hit are part of it, so friends can share a puzzle.
local VOLLEY_SECONDS = 0.3
-- The tag of switches, mirrors and the like. Shooting one spends no hit and spoils nothing.
local DEVICE = "device"

local function targets(props: Plain): { string }
	return if #props.targets > 0 then props.targets else { "bicho" }
end

-- A level whose script has more to bring says how many in its `targets_to_come`.
local function targets_left(goal: Goal): number
	local left = game.emit("targets_to_come") or 0
	for _, kind in targets(goal.props) do
		left += game.count(kind) + game.pending(kind)
	end
	return left
end

-- Nil for any number.
function Clear.hits_left(goal: Goal): number?
	return if goal.props.max_hits > 0 then goal.props.max_hits - goal.data.hits else nil
end

local function show_hits(goal: Goal)
	local left = Clear.hits_left(goal)
	if left then
		game.hud("hits", { at = "top", text = { "Hits left: {1}", left }, value = left })
	end
end

local function fail(goal: Goal, shot: Shot, why: Text)
	goal.data.spoiled = true
	-- A mode that cannot restart a level has no `fail`.
	if not game.emit("fail", shot, why) then
		game.lose()
	end
end

function Clear.on_start(goal: Goal)
	goal.data.hits = 0
	goal.data.spoiled = false
	show_hits(goal)
end

Clear.restarted = Clear.on_start

function Clear.on_shot(goal: Goal, shot: Shot)
	for _, hit in shot.hits do
		if hit.type == "player" or game.is(hit.type, DEVICE) then
			continue
		end
		if not goal.data.volley then
			goal.data.volley = shot
			goal.data.hits += 1
			goal:after(VOLLEY_SECONDS, "end_volley")
			show_hits(goal)
		end
		if goal.props.spare_others and not Census.matches(hit.type, targets(goal.props)) then
			goal.data.spoiled = true
		end
	end
end

function Clear.end_volley(goal: Goal)
	local first_shot = goal.data.volley
	goal.data.volley = nil
	if game.outcome() ~= "running" then
		return
	elseif goal.data.spoiled then
		fail(goal, first_shot, "You hit the wrong bicho")
	elseif goal.data.hits == goal.props.max_hits and targets_left(goal) > 0 then
		fail(goal, first_shot, "Some got away")
	end
end

function Clear.on_tick(goal: Goal)
	local left = targets_left(goal)
	if left ~= goal.data.shown then
		goal.data.shown = left
		game.hud("targets", { at = "top", text = { "Targets: {1}", left }, size = "small" })
	end
	if left == 0 and not goal.data.spoiled and #game.players() > 0 then
		game.win()
	end
end

-- The share of the targets that it takes, or 0 if it would fail the level or hit a skull.
function Clear.rate_shot(props: Plain, hit: Census, all: Census): number
	local _, others = Census.split(hit, targets(props))
	others -= Census.split(hit, { DEVICE })
	if (props.spare_others and others > 0) or Census.split(hit, { "base:skull" }) > 0 then
		return 0
	end
	local share = Census.share(hit, all, targets(props))
	return if props.max_hits == 1 and share < 1 then 0 else share
end

return Clear
