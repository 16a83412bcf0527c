--!strict
-- The order of the games. No game comes again until all have been played, and none twice in a row.
local Programme = {}

Programme.INTERLUDE = "party:interlude"
Programme.CEREMONY = "party:ceremony"

local STAGE = "party:stage"

function Programme.rounds(): { PlaylistRound }
	return assert(game.playlist, "the party's script runs only in a playlist").rounds
end

-- The index of the first round on this level.
function Programme.find(level: string): number
	for index, round in Programme.rounds() do
		if round.level == level then
			return index
		end
	end
	error(`the playlist has no round on {level}`)
end

-- The modes of all the games, each once.
local function all_games(): { string }
	local modes: { string } = {}
	for _, round in Programme.rounds() do
		if round.mode ~= STAGE and not table.find(modes, round.mode) then
			table.insert(modes, round.mode)
		end
	end
	return modes
end

local function draw_game(party: Rules): string
	local data = party.data
	if not data.unplayed or #data.unplayed == 0 then
		data.unplayed = all_games()
	end
	local pick = game.random(#data.unplayed)
	while #data.unplayed > 1 and data.unplayed[pick] == data.last_game do
		pick = game.random(#data.unplayed)
	end
	data.last_game = table.remove(data.unplayed, pick)
	return data.last_game
end

-- Draws a game, then one of its rounds. Returns that round's index.
function Programme.draw(party: Rules): number
	local mode, indices = draw_game(party), {}
	for index, round in Programme.rounds() do
		if round.mode == mode then
			table.insert(indices, index)
		end
	end
	return indices[game.random(#indices)]
end

return Programme
