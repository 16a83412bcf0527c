--!strict
-- The sandbox's brain: strolls about, and now and then shoots at a bicho that is in line.
local Stroller = {}

local THINK_TICKS = 20

function Stroller.on_think(bot: Bot)
	local me = bot.player
	if (game.tick + me.id) % THINK_TICKS ~= 0 or not me.alive then
		return
	end
	if game.random() < 0.3 then
		bot.move = vec(game.random(-1, 1), game.random(-1, 1))
	elseif game.random() < 0.3 then
		local first = game.would_hit(me)[1]
		if first and not first:is("player") then
			bot:press("fire")
		end
	end
end

return Stroller
