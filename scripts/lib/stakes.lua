--!strict
-- Points that show in the score at once, but are kept only if the level is cleared.
--
-- A mode that uses it calls `keep` on a win, `forfeit` whenever the bichos are put back, and `collect` in `on_tick`.
local Stakes = {}

type Points = { [Player]: number }

-- It is in `game.data`, which outlasts a level that is retried and a player who goes to spectate.
local function ledger(): { staked: Points, owed: Points }
	game.data.stakes = game.data.stakes or { staked = {}, owed = {} }
	return game.data.stakes
end

function Stakes.earn(player: Player, points: number)
	local staked = ledger().staked
	staked[player] = (staked[player] or 0) + points
	player.score += points
end

function Stakes.keep()
	table.clear(ledger().staked)
end

-- Takes forfeited points from those who are playing. Spectators pay on the tick after they return.
function Stakes.collect()
	local owed = ledger().owed
	for _, player in game.players() do
		if owed[player] then
			player.score = math.max(player.score - owed[player], 0)
			owed[player] = nil
		end
	end
end

-- Takes back all the points that have not been kept.
function Stakes.forfeit()
	local staked, owed = ledger().staked, ledger().owed
	for player, points in staked do
		owed[player] = (owed[player] or 0) + points
	end
	table.clear(staked)
	Stakes.collect()
end

return Stakes
