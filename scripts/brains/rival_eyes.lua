--!strict
-- What the PvP brain knows. It glances ten times a second or more, and a glance reaches it a reaction time later. By
-- then it can only suppose that everyone has kept going.
local Legs = require("base:legs")
local Misses = require("base:misses")
local Reaction = require("base:reaction")
local Rounds = require("base:rival_rounds")
local Shield = require("base:shield")
local Skill = require("base:skill")
local Teams = require("base:teams")

local Eyes = {}

-- An enemy, as it is supposed to be when the glance arrives. Velocities are in px a tick.
export type Foe = {
	pos: vector,
	vel: vector,
	-- The tick from which it may fire, or 0 if it may have been waiting to.
	armed_at: number,
	guarded: boolean,
	-- One who often turns is, on average, this far from `pos`, give or take `stray`.
	doubt: vector,
	stray: number,
}

export type Hazard = { pos: vector, vel: vector, radius: number }

export type View = {
	foes: { Foe },
	hazards: { Hazard },
	-- Where the bot will be if it keeps going, and what a shot from there would do that it cannot work out from `foes`.
	from: vector,
	bank_shot: boolean,
	power_shot: boolean,
}

-- What it has learnt of an enemy.
type Habit = {
	loaded: boolean,
	armed_at: number,
	-- The last shot, the ticks between it and the one before, and whether that made a rhythm.
	shot_at: number?,
	gap: number?,
	steady: boolean?,
	-- How much of a course it keeps to over a reaction time, from 0 to 1, and how far it strays from that, in px.
	trust: number,
	stray: number,
	-- Above 0 for one who more often ends up near where they were than where they were heading.
	wavers: number,
	-- The middle of where they have lately been, and above 0 for one who more often comes back to that.
	haunt: vector,
	returns: number,
	dashes: boolean?,
	mark: { tick: number, pos: vector, vel: vector, haunt: vector }?,
}

-- The ranks from which it notices these.
local NOTICES_RELOAD, NOTICES_ROUNDS, NOTICES_RHYTHM = 2, 2, 3
-- The cross reloads in this many seconds with no power.
local USUAL_RELOAD = 0.5
-- What it supposes of a stranger, and how much each sighting changes its mind.
local FIRST_TRUST, FIRST_STRAY, FIRST_WAVERS, LEARNING = 0.7, 50, -0.3, 0.15
-- One who wavers goes about this share of the way.
local WAVER_SHARE = 0.25
-- The haunt is a mean over about this many ticks, and counts for nothing from this many px away.
local HAUNT_TICKS, HAUNT_RANGE = 45, 100
local BEAM_REACH = 20
-- The time between two glances, by rank.
local GLANCE_TICKS = { 6, 6, 4, 3 }
local MOST_FOES = 5
local HAZARD_RANGE = 260
-- Half of what a person sees of a scrolling stage.
local SIGHT = vec(640, 384)
-- Two gaps between shots that differ by no more than this make a rhythm.
local RHYTHM_TICKS = 12
-- A dash has about this long to go when it is seen.
local DASH_LEFT_SECONDS = 0.07
-- It allows this many px more for one whom it has seen dash.
local DASHER_STRAY = 50

local function is_on_screen(me: Player, other: Entity): boolean
	local apart = vector.abs(other.pos - me.pos)
	return game.size.y <= 2 * SIGHT.y or (apart.x < SIGHT.x and apart.y < SIGHT.y)
end

local function note_shot(habit: Habit)
	local gap = habit.shot_at and game.tick - habit.shot_at
	habit.steady = gap ~= nil and habit.gap ~= nil and math.abs(gap - habit.gap) <= RHYTHM_TICKS
	habit.shot_at, habit.gap = game.tick, gap
end

-- The ring round one who has missed shows this to everyone. It fills faster for one with the power.
local function reload_ticks(other: Player): number
	local slow = Misses.seconds(game.props.miss_seconds or 0, other.reload / USUAL_RELOAD)
	return 60 * if other.can_fire then other.reload else slow
end

-- The tick from which it expects that an enemy may fire.
local function armed_at(bot: Bot, habit: Habit, other: Player): number
	local traits = Skill.of(bot)
	if habit.loaded and not other.loaded then
		note_shot(habit)
		local ticks = reload_ticks(other)
		if traits.rank >= NOTICES_RHYTHM and habit.steady then
			ticks = math.max(ticks, habit.gap :: number - RHYTHM_TICKS)
		end
		habit.armed_at = if traits.rank >= NOTICES_RELOAD then game.tick + ticks - Legs.THINK_TICKS else 0
	elseif game.tick > habit.armed_at + RHYTHM_TICKS then
		habit.armed_at = 0
	end
	habit.loaded = other.loaded
	return habit.armed_at
end

-- How many of the two beams would have hit, after a guess that was this far out.
local function guess_worth(miss: vector): number
	return (if math.abs(miss.x) < BEAM_REACH then 1 else 0) + (if math.abs(miss.y) < BEAM_REACH then 1 else 0)
end

-- Compares where an enemy is with where it was heading a reaction time ago.
local function study_course(habit: Habit, pos: vector, vel: vector, ticks: number)
	local mark = habit.mark
	if mark and game.tick < mark.tick + ticks then
		return
	elseif mark and game.tick <= mark.tick + ticks + Legs.THINK_TICKS then
		local moved, course = pos - mark.pos, mark.vel * (game.tick - mark.tick) / 60
		habit.stray =
			math.lerp(habit.stray, math.min(vector.magnitude(moved - course * habit.trust), 2 * FIRST_STRAY), LEARNING)
		local guessed = guess_worth(moved - course * (if habit.wavers > 0 then WAVER_SHARE else 1))
		habit.returns = math.lerp(habit.returns, guess_worth(pos - mark.haunt) - guessed, LEARNING)
		if course ~= vector.zero then
			local wavered = guess_worth(moved - course * WAVER_SHARE) - guess_worth(moved - course)
			habit.wavers = math.lerp(habit.wavers, wavered, LEARNING)
			local kept = math.clamp(vector.dot(moved, course) / vector.dot(course, course), -1, 1)
			habit.trust = math.max(math.lerp(habit.trust, kept, LEARNING), 0)
		end
	end
	habit.mark = { tick = game.tick, pos = pos, vel = vel, haunt = habit.haunt }
end

local function see_foe(bot: Bot, other: Player, seconds: number): Foe
	local habits, traits = bot.data.habits, Skill.of(bot)
	local habit: Habit = habits[other.id]
		or {
			loaded = true,
			armed_at = 0,
			trust = FIRST_TRUST,
			stray = FIRST_STRAY,
			wavers = FIRST_WAVERS,
			haunt = other.pos,
			returns = FIRST_WAVERS,
		}
	habit.haunt += (other.pos - habit.haunt) * GLANCE_TICKS[traits.rank] / HAUNT_TICKS
	habits[other.id] = habit
	local limit = vector.one * other.speed
	local vel = vector.clamp(other.vel, -limit, limit)
	if traits.rank >= NOTICES_RELOAD then
		study_course(habit, other.pos, vel, traits.reaction_ticks)
	end
	habit.dashes = habit.dashes or vel ~= other.vel
	local pos = if vel == other.vel
		then game.forecast(other, seconds)
		else other.pos + (other.vel - vel) * DASH_LEFT_SECONDS + vel * seconds
	local share = if habit.returns > 0 then 0 elseif habit.wavers > 0 then WAVER_SHARE else 1
	local returning = habit.returns > 0 and vector.magnitude(habit.haunt - other.pos) < HAUNT_RANGE
	return {
		pos = if returning then habit.haunt else other.pos + (pos - other.pos) * share,
		vel = vel / 60 * share,
		doubt = if returning then vector.zero else (pos - other.pos) * (habit.trust - share),
		armed_at = armed_at(bot, habit, other),
		guarded = other.aura == Shield.GUARD_AURA,
		stray = habit.stray + if habit.dashes then DASHER_STRAY else 0,
	}
end

-- It can follow the round of only one enemy, the nearest.
local function follow_round(bot: Bot, other: Entity, foe: Foe)
	local data, traits = bot.data, Skill.of(bot)
	if data.studied ~= other.id then
		data.studied, data.study = other.id, Rounds.new()
	end
	Rounds.note(data.study, other.pos, GLANCE_TICKS[traits.rank])
	local pos, vel = Rounds.foresee(data.study, traits.reaction_ticks, GLANCE_TICKS[traits.rank])
	if pos then
		foe.pos, foe.vel, foe.doubt = pos, vel, vector.zero
	end
end

local function see_shots(me: Player, view: View, seconds: number)
	for _, hit in game.would_hit(me, view.from, seconds) do
		if hit:is("player") then
			local apart = vector.abs(game.forecast(hit, seconds) - view.from)
			local is_bent = math.min(apart.x, apart.y) > hit.size.x + me.beam_width
			view.bank_shot = view.bank_shot or (is_bent and Teams.is_enemy(me, hit) and hit.aura ~= Shield.GUARD_AURA)
		elseif hit:is("base:red") and not me.aura then
			view.power_shot = true
		end
	end
end

local function glance(bot: Bot): View
	local me, seconds = bot.player, Reaction.seconds(bot)
	local from = game.forecast(me, seconds)
	local view: View = { foes = {}, hazards = {}, from = from, bank_shot = false, power_shot = false }
	local range = vector.magnitude(if game.size.y <= 2 * SIGHT.y then game.size else SIGHT)
	for _, other in game.near(me.pos, range, "player") do
		if Teams.is_enemy(me, other) and is_on_screen(me, other) then
			table.insert(view.foes, see_foe(bot, other :: Player, seconds))
			if #view.foes == 1 and Skill.of(bot).rank >= NOTICES_ROUNDS then
				follow_round(bot, other, view.foes[1])
			end
			if #view.foes == MOST_FOES then
				break
			end
		end
	end
	for _, hazard in game.near(me.pos, HAZARD_RANGE, "hazard") do
		local pos = game.forecast(hazard, seconds)
		local vel = (game.forecast(hazard, seconds + 0.1) - pos) / 6
		table.insert(view.hazards, { pos = pos, vel = vel, radius = (hazard.size.x + me.size.x) / 2 })
	end
	if me.can_fire then
		see_shots(me, view, seconds)
	end
	return view
end

-- Call it on every tick. Returns a glance on the tick that it arrives.
function Eyes.look(bot: Bot): View?
	bot.data.habits = bot.data.habits or {}
	return Reaction.look(bot, GLANCE_TICKS[Skill.of(bot).rank], glance)
end

return Eyes
