--!strict
-- Fighting with the cross, for brains. A gunner aims as a person does: it watches one enemy, and goes by where
-- they were heading a reaction time ago, with uneven timing, so a target that turns in time gets away.
local Legs = require("base:legs")
local Reaction = require("base:reaction")
local Shield = require("base:shield")
local Skill = require("base:skill")
local Teams = require("base:teams")

local Gunner = {}

-- Where it expects its target to be when a shot comes, and whether anything else was in line.
type Sighting = { pos: vector?, reach: number, in_line: boolean }

local NEARBY = 400
local TARGET_TICKS = 60
-- Half of what a person sees of a scrolling stage.
local SIGHT = vec(640, 384)
-- A shot comes up to this many ticks early or late.
local SPREAD_TICKS = 7
-- The chance, on each turn, that it takes a shot at its target, and that it glances along its beams for anything else.
local AIM_CHANCE, GLANCE_CHANCE = 0.4, 0.1

local function nearest_enemy(me: Player, range: number): Entity?
	for _, other in game.near(me.pos, range, "player") do
		if Teams.is_enemy(me, other) then
			return other
		end
	end
	return nil
end

local function can_see(me: Player, pos: vector): boolean
	local apart = vector.abs(pos - me.pos)
	return game.size.y <= 2 * SIGHT.y or (apart.x < SIGHT.x and apart.y < SIGHT.y)
end

local function is_fair_game(me: Player, other: Entity): boolean
	local protected = other:is("player") and (not Teams.is_enemy(me, other) or other.aura == Shield.GUARD_AURA)
	return not protected and can_see(me, other.pos)
end

local function will_be_in_line(me: Player, seen: Sighting, seconds: number): boolean
	local here, there = game.forecast(me, seconds), seen.pos
	if not there then
		return false
	end
	local apart = vector.abs(there - here)
	return math.min(apart.x, apart.y) < seen.reach and Legs.is_clear(here, there)
end

local function is_anything_in_line(me: Player): boolean
	for _, hit in game.would_hit(me) do
		if is_fair_game(me, hit) then
			return true
		end
	end
	return false
end

-- The enemy that it watches. It looks about once a second, and over the whole arena only when it has nobody.
function Gunner.target(bot: Bot): Player?
	local me, data = bot.player, bot.data
	if data.target and not data.target.alive then
		data.target = nil
	end
	if game.tick >= (data.target_until or 0) then
		data.target_until = game.tick + TARGET_TICKS
		data.target = nearest_enemy(me, NEARBY) or data.target or nearest_enemy(me, vector.magnitude(game.size))
	end
	return data.target
end

local function sight(bot: Bot, seconds: number): Sighting
	local me, target = bot.player, Gunner.target(bot)
	local seen: Sighting = { reach = 0, in_line = game.random() < GLANCE_CHANCE and is_anything_in_line(me) }
	if target and is_fair_game(me, target) then
		seen.pos, seen.reach = game.forecast(target, seconds), (target.size.x + me.beam_width) / 2
	end
	return seen
end

-- Call it on every turn. Returns true while a shot is on its way, when the bot should hold its course.
function Gunner.aim(bot: Bot): boolean
	local me, spread = bot.player, math.round(Skill.slip(bot, SPREAD_TICKS))
	local lead = (spread + 1) / 60
	local seen: Sighting? = Reaction.recall(bot, "aim", sight(bot, Reaction.seconds(bot, Legs.THINK_TICKS) + lead))
	if seen and not bot.data.fire_tick and me.loaded and me.can_fire then
		if seen.in_line or (game.random() < Skill.chance(bot, AIM_CHANCE) and will_be_in_line(me, seen, lead)) then
			bot.data.fire_tick = game.tick + game.random(0, 2 * spread)
		end
	end
	return bot.data.fire_tick ~= nil
end

-- Call it on every tick. It fires the shot that `aim` planned, unless a skull is in line.
function Gunner.fire_when_due(bot: Bot)
	local due = bot.data.fire_tick
	if not due or game.tick < due then
		return
	end
	bot.data.fire_tick = nil
	if not bot.player.alive then
		return
	end
	for _, hit in game.would_hit(bot.player) do
		if hit:is("base:skull") then
			return
		end
	end
	bot:press("fire")
end

-- Walks to the nearer of the two places in line with a point, or else around the walls toward it.
function Gunner.line_up(bot: Bot, there: vector)
	local here = bot.player.pos
	local apart = vector.abs(there - here)
	local spot = if apart.x < apart.y then vec(there.x, here.y) else vec(here.x, there.y)
	if can_see(bot.player, there) and Legs.is_clear(here, spot) and Legs.is_clear(spot, there) then
		Legs.head_for(bot, spot)
	else
		Legs.walk_to(bot, there)
	end
end

-- The same for where a target is now, with no time to react.
function Gunner.stalk(bot: Bot, target: Entity)
	Gunner.line_up(bot, target.pos)
end

return Gunner
