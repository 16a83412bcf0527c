--!strict
-- Fighting with the cross, for brains. A gunner aims as a person does: it watches one enemy, and commits to a shot a
-- moment ahead with uneven timing, so a target that turns in time gets away.
local Legs = require("base:legs")
local Shield = require("base:shield")
local Skill = require("base:skill")
local Teams = require("base:teams")

local Gunner = {}

local NEARBY = 400
local TARGET_TICKS = 60
-- Half of what a person sees of a scrolling stage.
local SIGHT = vec(640, 384)
local LEAD_SECONDS = 0.3
-- A shot comes this long after it is planned, give or take.
local SHOT_TICKS, SPREAD_TICKS = 19, 7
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

local function can_see(me: Player, other: Entity): boolean
	local apart = vector.abs(other.pos - me.pos)
	return game.size.y <= 2 * SIGHT.y or (apart.x < SIGHT.x and apart.y < SIGHT.y)
end

local function is_fair_game(me: Player, other: Entity): boolean
	local protected = other:is("player") and (not Teams.is_enemy(me, other) or other.aura == Shield.GUARD_AURA)
	return not protected and can_see(me, other)
end

local function will_be_in_line(me: Player, target: Entity): boolean
	local here, there = game.forecast(me, LEAD_SECONDS), game.forecast(target, LEAD_SECONDS)
	local apart = vector.abs(there - here)
	return math.min(apart.x, apart.y) < (target.size.x + me.beam_width) / 2 and Legs.is_clear(here, there)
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

-- Call it on every turn. Returns true while a shot is on its way, when the bot should hold its course.
function Gunner.aim(bot: Bot): boolean
	local me = bot.player
	if not bot.data.fire_tick and me.loaded and me.can_fire then
		local target = if game.random() < Skill.chance(bot, AIM_CHANCE) then Gunner.target(bot) else nil
		local aimed = target and is_fair_game(me, target) and will_be_in_line(me, target)
		if aimed or (game.random() < GLANCE_CHANCE and is_anything_in_line(me)) then
			local spread = math.round(Skill.slip(bot, SPREAD_TICKS))
			local ticks = game.random(SHOT_TICKS - spread, SHOT_TICKS + spread)
			bot.data.fire_tick = game.tick + math.max(ticks, Skill.of(bot).reaction_ticks // 2)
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

-- Walks to the nearer of the two places in line with a target, or else around the walls toward it.
function Gunner.stalk(bot: Bot, target: Entity)
	local here, there = bot.player.pos, target.pos
	local apart = vector.abs(there - here)
	local spot = if apart.x < apart.y then vec(there.x, here.y) else vec(here.x, there.y)
	if can_see(bot.player, target) and Legs.is_clear(here, spot) and Legs.is_clear(spot, there) then
		Legs.head_for(bot, spot)
	else
		Legs.walk_to(bot, there)
	end
end

return Gunner
