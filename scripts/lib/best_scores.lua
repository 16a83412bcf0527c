--!strict
-- The best scores of the current level, kept between runs.
local BestScores = {}

export type Entry = { name: string, score: number }

local PLACES = 5

local function key(): string
	return "best_scores " .. game.level
end

-- Best first.
function BestScores.list(): { Entry }
	return game.load(key()) or {}
end

-- Enters a person's score. Returns its place, or nil if it earns none.
function BestScores.record(player: Player): number?
	local list = table.clone(BestScores.list())
	local place = 1
	while list[place] and list[place].score >= player.score do
		place += 1
	end
	if player.bot or player.score <= 0 or place > PLACES then
		return nil
	end
	table.insert(list, place, { name = player.name, score = player.score })
	list[PLACES + 1] = nil
	game.save(key(), list)
	return place
end

-- Shows the whole list on the HUD, or only its first line.
function BestScores.show(whole: boolean)
	local list = BestScores.list()
	game.hud(
		"best_0",
		if list[1] then { at = "bottom_right", text = "Best scores", size = "small", color = "yellow" } else nil
	)
	for place = 1, PLACES do
		local entry = (whole or place == 1) and list[place]
		local text: Text? = if entry then { "{1}. {2}  {3}", place, entry.name, entry.score } :: { any } else nil
		game.hud("best_" .. place, if text then { at = "bottom_right", text = text, size = "small" } else nil)
	end
end

return BestScores
