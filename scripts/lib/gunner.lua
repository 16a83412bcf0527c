--!strict
-- Fighting with the cross, for brains. A gunner aims as a person does: it commits to a shot a moment ahead, with
-- uneven timing, so a target that turns in time gets away.
local Legs = require("base:legs")
local Shield = require("base:shield")

local Gunner = {}

-- It shoots no farther than a person sees on a scrolling stage.
local SIGHT = vec(640, 384)
local LEAD_SECONDS = 0.25
local MIN_REACTION_TICKS, MAX_REACTION_TICKS = 11, 20
-- The chance, on each turn, that it takes a shot at an enemy, or at a bicho for its power.
local ENEMY_CHANCE, BICHO_CHANCE = 0.7, 0.1

function Gunner.is_enemy(me: Player, other: Entity): boolean
	return other ~= me and other:is("player") and (me.team == nil or (other :: Player).team ~= me.team)
end

-- The nearest living enemy within `range`.
function Gunner.nearest_enemy(me: Player, range: number): Player?
	for _, other in game.near(me.pos, range, "player") do
		if Gunner.is_enemy(me, other) then
			return other :: Player
		end
	end
	return nil
end

-- The chance that it takes a shot with these hits.
local function appeal(me: Player, hits: { Entity }): number
	local chance = 0
	for _, hit in hits do
		if hit:is("base:skull") then
			return 0
		elseif not hit:is("player") then
			chance = math.max(chance, BICHO_CHANCE)
		elseif Gunner.is_enemy(me, hit) and hit.aura ~= Shield.GUARD_AURA then
			local apart = vector.abs(hit.pos - me.pos)
			local in_sight = (apart.x < SIGHT.x and apart.y < SIGHT.y) or game.size.y <= 2 * SIGHT.y
			chance = if in_sight then ENEMY_CHANCE else chance
		end
	end
	return chance
end

-- Call it on every turn. Returns true while a shot is on its way, when the bot should hold its course.
function Gunner.aim(bot: Bot): boolean
	local me = bot.player
	if not bot.data.fire_tick and me.loaded and me.can_fire then
		local hits = game.would_hit(me, game.forecast(me, LEAD_SECONDS), LEAD_SECONDS)
		if game.random() < appeal(me, hits) then
			bot.data.fire_tick = game.tick + game.random(MIN_REACTION_TICKS, MAX_REACTION_TICKS)
		end
	end
	return bot.data.fire_tick ~= nil
end

-- Call it on every tick. It fires the shot that `aim` planned, unless a skull has drifted into line.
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
	if apart.x < SIGHT.x and apart.y < SIGHT.y and Legs.is_clear(here, spot) and Legs.is_clear(spot, there) then
		Legs.head_for(bot, spot)
	else
		Legs.walk_to(bot, there)
	end
end

return Gunner
