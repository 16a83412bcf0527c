--!strict
-- The goal: the last player with a life wins. A meteor storm hurries a long round, and the clock ends it.
local Referee = require("base:referee")

local Survive = {}

local METEOR_SPEED = 380
-- Ticks between meteors as the storm begins, and as it ends.
local FIRST_GAP, LAST_GAP = 50, 12

local function survivors(): { Player }
	local found = {}
	for _, player in game.players() do
		if player.lives > 0 then
			table.insert(found, player)
		end
	end
	return found
end

-- Lives count first, then health. A tie is a draw.
local function judge(players: { Player })
	local strengths = {}
	for _, player in players do
		-- One who is waiting to return will do so whole.
		local health = if player.alive then player.health else player.max_health
		strengths[player] = player.lives * player.max_health + health
	end
	Referee.decide(strengths)
end

local function throw_meteor(at: Player)
	local from = vec(math.clamp(at.pos.x + math.random(-300, 300), 20, game.size.x - 20), 20)
	local mark = at.pos + vec(math.random(-120, 120), 0)
	game.spawn("scorch:meteor", { pos = from, vel = game.heading(game.angle(mark - from)) * METEOR_SPEED })
end

local function run_clock(goal: Goal, left: { Player })
	local data, storm_ticks = goal.data, goal.props.storm_seconds * 60
	if not data.storm_at then
		local storm_at = game.tick + goal.props.calm_seconds * 60
		data.storm_at, data.meteor_at = storm_at, storm_at
		game.hud("clock", { at = "top", text = "Meteors in", countdown = storm_at })
	elseif game.tick == data.storm_at then
		game.hud("clock", { at = "top", text = "Meteor storm!", color = "orange", countdown = game.tick + storm_ticks })
		game.sound("scorch:siren")
	end

	local progress = (game.tick - data.storm_at) / storm_ticks
	if progress >= 1 then
		judge(left)
	elseif game.tick >= data.meteor_at then
		throw_meteor(left[math.random(#left)])
		data.meteor_at = game.tick + math.lerp(FIRST_GAP, LAST_GAP, progress)
	end
end

function Survive.battle_begins(goal: Goal)
	goal.data.begun = true
end

function Survive.on_tick(goal: Goal)
	if not goal.data.begun or game.outcome() ~= "running" then
		return
	end
	local left = survivors()
	if #left > 1 then
		run_clock(goal, left)
	elseif #game.players() > #left then
		judge(left)
	else
		goal.data.storm_at = nil
		game.hud("clock", { at = "top", text = "Practice: waiting for a rival" })
	end
end

return Survive
