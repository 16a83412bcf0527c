--!strict
-- A bot walks up to the nearest player and swings, then backs off until its sword is ready again.
local Skill = require("base:skill")

local Brain = {}

local THINK_TICKS = 9
local OPENING_TICKS = 120 -- People get a moment to read the hint.
local STRIDE = 40 -- About how far it walks between two thoughts, in px.

-- Like a person, it is sometimes late, and can be lured into swinging too soon.
local function chance_to_swing(bot: Bot, foe: Entity?): number
	local me = bot.player
	for _, target in game.would_hit(me) do
		if not target.aura then
			return Skill.chance(bot, 0.7)
		end
	end
	return if foe and not foe.aura and vector.magnitude(foe.pos - me.pos) < 150 then Skill.slip(bot, 0.15) else 0
end

function Brain.on_think(bot: Bot)
	local me = bot.player
	if not me.alive or game.tick < OPENING_TICKS or (game.tick + me.id) % THINK_TICKS ~= 0 then
		return
	end
	local foe = game.nearest(me.pos, "player", me)
	if me.loaded and game.random() < chance_to_swing(bot, foe) then
		bot:press("fire")
		return
	end
	local goal = (me.health == 1 and game.nearest(me.pos, "swords:heart")) or foe
	local path = goal and game.path(me.pos, goal.pos, me.size.x)
	local corner = path and path[1]
	-- It would step past a corner that is this near, and then back again, for ever.
	if path and corner and vector.magnitude(corner - me.pos) < STRIDE then
		corner = path[2] or corner
	end
	local way = if corner then corner - me.pos else game.random_heading()
	if foe and not me.loaded then
		way = me.pos - foe.pos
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
