--!strict
-- A bot walks up to the nearest player and swings, then backs off until its sword is ready again.
local Brain = {}

local THINK_TICKS = 9

function Brain.on_think(bot: Bot)
	local me = bot.player
	if not me.alive or (game.tick + me.id) % THINK_TICKS ~= 0 then
		return
	end
	local foe = game.nearest(me.pos, "player", me)
	local goal = (me.health == 1 and game.nearest(me.pos, "swords:heart")) or foe
	local path = goal and game.path(me.pos, goal.pos, me.size.x)
	local way = if path and path[1] then path[1] - me.pos else game.random_heading()
	if foe and not me.loaded then
		way = me.pos - foe.pos
	end
	-- Swinging late now and then gives a person the chance to strike first.
	for _, target in game.would_hit(me) do
		if not target.aura and game.random() < 0.7 then
			bot:press("fire")
			return
		end
	end
	bot.move = game.heading(math.round(game.angle(way) / 45) * 45)
end

return Brain
