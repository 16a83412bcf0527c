--!strict
-- The cooperative brain, which also reads the cards between waves and takes one at random.
local CoopBrain = require("base:coop_brain")

local Brain = table.clone(CoopBrain)

local READING_TICKS = 120

function Brain.on_think(bot: Bot)
	local cards = bot:hud("cards") :: any
	bot.data.reading = if cards then (bot.data.reading or 0) + 1 else 0
	if bot.data.reading >= READING_TICKS then
		local row = cards.column[2].row
		bot:button(row[game.random(#row)].button)
		bot.data.reading = 0
	end
	CoopBrain.on_think(bot)
end

return Brain
