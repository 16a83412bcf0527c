--!strict
-- Keeps a world stocked with hunters and energy cells.
local Wilds = {}

local ELBOW_ROOM = 420 -- px between a new hunter and any player, where there is room

local function lonely_place(): vector
	local place = game.random_place(64)
	for _ = 1, 20 do
		if #game.near(place, ELBOW_ROOM, "player") == 0 then
			break
		end
		place = game.random_place(64)
	end
	return place
end

-- A hunter matches the rank of a random player, give or take one, so that everyone finds a fair fight.
local function add_hunter()
	local players, kinds = game.players(), game.props.hunter_kinds
	local rank = if #players > 0 then players[game.random(#players)].data.rank else 1
	local props = { rank = math.max(1, rank + game.random(-1, 1)) }
	game.spawn(kinds[game.random(#kinds)], { pos = lonely_place(), props = props })
end

-- Adds up to `most` of each, toward the numbers that the props ask for.
function Wilds.stock(most: number)
	local props, players = game.props, #game.players()
	local hunters = if #props.hunter_kinds > 0 then props.hunters + props.hunters_per_player * players else 0
	for _ = 1, math.min(most, hunters - game.count("hunter")) do
		add_hunter()
	end
	for _ = 1, math.min(most, props.cells + props.cells_per_player * players - game.count("robots:cell")) do
		game.spawn("robots:cell", { pos = game.random_place(48) })
	end
end

return Wilds
