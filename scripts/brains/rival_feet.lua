--!strict
-- Where the PvP brain walks. It weighs the nine ways to hold the stick by the lines and the hazards that they lead to.
local Legs = require("base:legs")
local Mirrors = require("base:rival_mirrors")
local Skill = require("base:skill")

local Feet = {}

-- The parts of a glance that it reads. "base:rival_eyes" explains them.
type Foe = { pos: vector, vel: vector, armed_at: number, guarded: boolean, doubt: vector, stray: number }
type Hazard = { pos: vector, vel: vector, radius: number }
type View = { foes: { Foe }, hazards: { Hazard } }

-- The row or the column through an enemy. `across` is the axis on which one steps onto it.
type Line = { foe: Foe, across: vector, gap: number }

local NOTICES_RELOAD, NOTICES_MIRRORS, DASHES, FEINTS = 2, 2, 2, 3
local AXES = { vec(1, 0), vec(0, 1) }
local STICKS = {
	vec(0, 0),
	vec(1, 0),
	vec(1, 1),
	vec(0, 1),
	vec(-1, 1),
	vec(-1, 0),
	vec(-1, -1),
	vec(0, -1),
	vec(1, -1),
}
-- How far ahead it weighs a step, and how soon an enemy must be armed to count as a threat.
local STEP_TICKS, THREAT_TICKS = 8, 45
-- An opening must leave this many ticks for the way in, and for the shot and the way out, with more for an enemy who
-- strays.
local APPROACH_PER_PX = 0.12
local GETAWAY_TICKS, GETAWAY_PER_STRAY = 8, 0.15
-- Distances are in px. A line is felt from this far off, and a hazard from this far beyond touching.
local LINE_BERTH, HAZARD_BERTH = 105, 36
-- How far from a line it waits for an opening, with more for an enemy who strays, and how far while it cannot fire.
local STANDOFF, STANDOFF_PER_STRAY, RETREAT = 60, 1.1, 400
-- With less than this between a line and the arena's edge, it would be pinned there.
local ELBOW_ROOM = 150
local DASH_LENGTH, DASH_TICKS = 96, 8
-- How much further it will go for someone who is reloading.
local OPENING_WORTH = 120
-- The weights, in px of progress.
local LINE_COST, HAZARD_COST, ROUTE_WORTH, HABIT_WORTH, WHIM = 220, 400, 30, 5, 12
-- The chance, on each turn, that it stops waiting for an opening, and for how long.
local LUNGE_CHANCE, LUNGE_TICKS = 0.08, 50
-- The same for a feint, and how near to the line that goes.
local FEINT_CHANCE, FEINT_GAP, FEINT_SLACK = 0.3, 40, 20

local function is_threat(foe: Foe): boolean
	return foe.armed_at < game.tick + THREAT_TICKS + foe.stray * GETAWAY_PER_STRAY
end

-- The enemies' lines that reach as far as the bot.
local function open_lines(me: Player, foes: { Foe }): { Line }
	local lines, pos = {}, me.pos
	for _, foe in foes do
		for _, across in AXES do
			local gap = vector.dot(foe.pos - pos, across)
			if Legs.is_clear(pos + across * gap, foe.pos) and Legs.is_clear(pos, pos + across * gap) then
				table.insert(lines, { foe = foe, across = across, gap = gap })
			end
		end
	end
	return lines
end

-- Adds the lines that come round corners, as those of someone who stands in the mirror and cannot be shot.
local function add_echoes(bot: Bot, foe: Foe, lines: { Line })
	local pos, still = bot.player.pos, vector.zero
	for _, echo in Mirrors.echoes(bot, foe.pos + foe.doubt, foe.stray) do
		local across = vec(1, 1) - vector.abs(echo.way)
		local gap = vector.dot(echo.pos - pos, across)
		if vector.dot(pos - echo.pos, echo.way) > 0 and Legs.is_clear(pos + across * gap, echo.pos) then
			local image: Foe =
				{ pos = echo.pos, vel = still, doubt = still, armed_at = foe.armed_at, guarded = true, stray = 0 }
			table.insert(lines, { foe = image, across = across, gap = gap })
		end
	end
end

local function is_spoilt_by_skull(me: Player, line: Line, skulls: { Bicho }): boolean
	for _, skull in skulls do
		local apart = vector.abs(skull.pos - me.pos - line.across * line.gap)
		if math.min(apart.x, apart.y) < (skull.size.x + me.beam_width) / 2 then
			return true
		end
	end
	return false
end

local function choose_line(me: Player, lines: { Line }): Line?
	local best, least, skulls = nil, math.huge, game.bichos("base:skull")
	for _, line in lines do
		local cost = math.abs(line.gap) - (if is_threat(line.foe) then 0 else OPENING_WORTH)
		-- One who walks along a line stays on it, and one who runs from it is not caught.
		cost += math.max(vector.dot(line.foe.vel, line.across) * math.sign(line.gap), 0) * THREAT_TICKS
		cost += if is_spoilt_by_skull(me, line, skulls) then RETREAT else 0
		if not line.foe.guarded and cost < least then
			best, least = line, cost
		end
	end
	return best
end

-- It runs at the line of someone who is waiting to fire, and turns back just short of it.
local function is_feinting(bot: Bot, line: Line): boolean
	local data = bot.data
	data.feinting = math.abs(line.gap) > FEINT_GAP + FEINT_SLACK and (data.feinting or game.random() < FEINT_CHANCE)
	return data.feinting
end

-- How far from the chosen line it wants to be.
local function wanted_gap(bot: Bot, line: Line): number
	local me, data = bot.player, bot.data
	if not me.can_fire then
		return RETREAT
	elseif game.random() < LUNGE_CHANCE then
		data.lunge_until = game.tick + LUNGE_TICKS
	end
	local traits, armed_at = Skill.of(bot), line.foe.armed_at
	local getaway = GETAWAY_TICKS + line.foe.stray * GETAWAY_PER_STRAY
	local is_open = armed_at > game.tick + math.abs(line.gap) * APPROACH_PER_PX + getaway
	local is_bold = traits.rank < NOTICES_RELOAD or (armed_at == 0 and game.tick < (data.lunge_until or 0))
	if me.loaded and (is_open or is_bold) then
		return 0
	elseif traits.rank >= FEINTS and armed_at == 0 and is_feinting(bot, line) then
		return FEINT_GAP
	end
	return STANDOFF + line.foe.stray * STANDOFF_PER_STRAY
end

-- The way round the walls to the nearest enemy, or with none in sight to somewhere else.
local function route(bot: Bot, foe: Foe?): vector
	local me, data = bot.player, bot.data
	if foe and game.is_free(foe.pos, 1) then
		data.errand = foe.pos
	elseif
		not data.errand
		or vector.magnitude(data.errand - me.pos) < DASH_LENGTH
		or game.tick >= data.errand_until
	then
		data.errand, data.path = game.random_place(me.size.x), nil
	else
		Legs.walk_to(bot, data.errand)
		return bot.move
	end
	data.errand_until = game.tick + 300
	Legs.walk_to(bot, data.errand)
	return bot.move
end

-- How far a stick moves it in a tick, once walls have had their say.
local function stride(me: Player, stick: vector): vector
	local step, pos, size = stick * me.speed / 60, me.pos, me.size.x - 2
	for _, way in { step, vec(step.x, 0), vec(0, step.y) } do
		if game.is_free(pos + way * Legs.THINK_TICKS / 2, size) then
			return way
		end
	end
	return vector.zero
end

local function hazard_cost(pos: vector, step: vector, hazards: { Hazard }): number
	local cost = 0
	for _, hazard in hazards do
		for ticks = STEP_TICKS / 2, 2.5 * STEP_TICKS, STEP_TICKS do
			local apart = vector.abs(hazard.pos - pos + (hazard.vel - step) * ticks)
			cost += math.max(1 - (math.max(apart.x, apart.y) - hazard.radius) / HAZARD_BERTH, 0)
		end
	end
	return cost * HAZARD_COST
end

local function gap_after(line: Line, step: vector, ticks: number): number
	return math.abs(line.gap + vector.dot(line.foe.vel - step, line.across) * ticks)
end

-- The same for keeping clear, when it does not count on the enemy holding their course. It is below 0 on a side of the
-- line where it would be pinned, so it leaves by the open side.
local function berth_after(line: Line, step: vector, elbow_room: number): number
	local gap = line.gap + vector.dot(line.foe.doubt - step * STEP_TICKS, line.across)
	local place = vector.dot(line.foe.pos + line.foe.doubt, line.across)
	local room = if gap > 0 then place else vector.dot(game.size, line.across) - place
	return if room < elbow_room then -math.abs(gap) else math.abs(gap)
end

local function line_cost(step: vector, lines: { Line }, quarry: Foe?, elbow_room: number): number
	local cost = 0
	for _, line in lines do
		if line.foe ~= quarry and is_threat(line.foe) then
			cost += math.max(
				1 - berth_after(line, step, elbow_room) / (LINE_BERTH + line.foe.stray * STANDOFF_PER_STRAY),
				0
			) ^ 2
		end
	end
	return cost * LINE_COST
end

-- A dash reaches a line sooner than anyone can react.
local function dash_onto(bot: Bot, line: Line): boolean
	local me, way = bot.player, line.across * math.sign(line.gap)
	local step = way * DASH_LENGTH / DASH_TICKS
	local can_dash = string.find(me.avatar, "dasher$") ~= nil and me:cooldown("dash") == 0
	if not can_dash or math.abs(line.gap) < DASH_LENGTH / 2 or gap_after(line, step, DASH_TICKS) > me.size.x / 2 then
		return false
	end
	bot.move, bot.data.stride = way, step
	bot:press("dash")
	return true
end

function Feet.step(bot: Bot, view: View)
	local me, held = bot.player, bot.move
	local lines = open_lines(me, view.foes)
	local line = choose_line(me, lines)
	local gap = if line then wanted_gap(bot, line) else RETREAT
	local quarry = if line and gap == 0 then line.foe else nil
	if line and quarry and #view.hazards == 0 and Skill.of(bot).rank >= DASHES and dash_onto(bot, line) then
		return
	end
	for _, foe in view.foes do
		if foe ~= quarry and is_threat(foe) and Skill.of(bot).rank >= NOTICES_MIRRORS then
			add_echoes(bot, foe, lines)
		end
	end
	local way = if line then vector.zero else route(bot, view.foes[1])
	-- In a crowd the open side is no safer, and not worth crossing a line for.
	local elbow_room = if #view.foes == 1 then ELBOW_ROOM else 0
	local least = math.huge
	for _, stick in STICKS do
		local step = stride(me, stick)
		local cost = line_cost(step, lines, quarry, elbow_room)
			+ hazard_cost(me.pos, step, view.hazards)
			+ game.random() * WHIM
		if line then
			cost += if quarry
				then gap_after(line, step, Legs.THINK_TICKS)
				else math.abs(berth_after(line, step, elbow_room) - gap)
		elseif step ~= vector.zero and way ~= vector.zero then
			cost -= vector.dot(vector.normalize(step), vector.normalize(way)) * ROUTE_WORTH
		end
		cost -= if stick == held and step ~= vector.zero then HABIT_WORTH else 0
		if cost < least then
			least, bot.move, bot.data.stride = cost, stick, step
		end
	end
end

return Feet
