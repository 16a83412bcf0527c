--!strict
-- A bot walks up to the nearest player and swings, then backs off until its sword is ready again.
local Reaction = require("base:reaction")
local Skill = require("base:skill")

local Brain = {}

type View = { foe: vector?, heart: vector?, chance_to_swing: number }

local THINK_TICKS = 9
local OPENING_TICKS = 120 -- People get a moment to read the hint.
local STRIDE = 40 -- About how far it walks between two thoughts, in px.

local function has_open_target(hits: { Entity }): boolean
	for _, target in hits do
		if not target.aura then
			return true
		end
	end
	return false
end

-- It swings at what is within reach, or will be by the time that it acts. Like a person, it is sometimes late, and can
-- be lured into swinging too soon.
local function chance_to_swing(bot: Bot, foe: Entity?): number
	local me, seconds = bot.player, Reaction.seconds(bot)
	if
		has_open_target(game.would_hit(me)) or has_open_target(game.would_hit(me, game.forecast(me, seconds), seconds))
	then
		return Skill.chance(bot, 0.7)
	end
	return if foe and not foe.aura and vector.magnitude(foe.pos - me.pos) < 150 then Skill.slip(bot, 0.15) else 0
end

local function glance(bot: Bot): View
	local me = bot.player
	local foe, heart = game.nearest(me.pos, "player", me), game.nearest(me.pos, "swords:heart")
	return { foe = foe and foe.pos, heart = heart and heart.pos, chance_to_swing = chance_to_swing(bot, foe) }
end

function Brain.on_think(bot: Bot)
	local me = bot.player
	local view: View? = if me.alive then Reaction.look(bot, THINK_TICKS, glance) else nil
	if not view or game.tick < OPENING_TICKS then
		return
	elseif me.loaded and game.random() < view.chance_to_swing then
		bot:press("fire")
		return
	end
	local foe = view.foe
	local goal = (me.health == 1 and view.heart) or foe
	local path = goal and game.path(me.pos, goal, me.size.x)
	local corner = path and path[1]
	-- It would step past a corner that is this near, and then back again, for ever.
	if path and corner and vector.magnitude(corner - me.pos) < STRIDE then
		corner = path[2] or corner
	end
	local way = if corner then corner - me.pos else game.random_heading()
	if foe and not me.loaded then
		way = me.pos - foe
	end
	-- One of eight directions can lead straight into a corner.
	if me.pos == bot.data.was then
		way = game.random_heading()
	end
	bot.data.was = me.pos
	-- Keeping to eight directions changes the stick seldom, which costs little traffic.
	bot.move = game.heading(math.round(game.angle(way) / 45) * 45)
end

return Brain
