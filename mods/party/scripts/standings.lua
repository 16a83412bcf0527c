--!strict
-- The party's points. They are kept by `player.key`, so someone who leaves and returns finds theirs as they were.
local Merit = require("party:merit")

local Standings = {}

-- `gains` has the points from each game, by its number. `lot` settles a tie that nothing else does.
export type Entry = { points: number, wins: number, gains: { [number]: number }, lot: number }

-- By place. Later places get 1.
local POINTS = { 10, 7, 5, 3, 2 }
local LINES_SHOWN = 8

-- How many games are over.
function Standings.played(party: Rules): number
	return party.data.played or 0
end

function Standings.of(party: Rules, player: Player): Entry
	return party.data.entries[player.key]
end

-- A newcomer starts level with the last of those who are here.
function Standings.enrol(party: Rules, player: Player)
	party.data.entries = party.data.entries or {}
	if Standings.of(party, player) then
		return
	end
	local fewest: number? = nil
	for _, other in game.players() do
		local entry = Standings.of(party, other)
		if entry then
			fewest = math.min(fewest or math.huge, entry.points)
		end
	end
	party.data.entries[player.key] = { points = fewest or 0, wins = 0, gains = {}, lot = game.random() }
end

-- Closes a game, with the places of those who earn points by it.
function Standings.record(party: Rules, places: { [Player]: number })
	party.data.played = Standings.played(party) + 1
	for player, place in places do
		local entry, gain = Standings.of(party, player), POINTS[place] or 1
		entry.gains[party.data.played] = gain
		entry.points += gain
		entry.wins += if place == 1 then 1 else 0
	end
end

-- What the latest game gave a player.
function Standings.gain(party: Rules, player: Player): number
	return Standings.of(party, player).gains[Standings.played(party)] or 0
end

-- Points, then first places, then the latest game in which two differed, then the lot.
local function merit(party: Rules, player: Player): { number }
	local entry = Standings.of(party, player)
	local values = { entry.points, entry.wins }
	for number = Standings.played(party), 1, -1 do
		table.insert(values, entry.gains[number] or 0)
	end
	table.insert(values, entry.lot)
	return values
end

-- Those who are here, the leader first.
function Standings.order(party: Rules): { Player }
	local players, merits = game.players(), {}
	for _, player in players do
		merits[player] = merit(party, player)
	end
	table.sort(players, function(a: Player, b: Player): boolean
		return Merit.beats(merits[a], merits[b])
	end)
	return players
end

-- Lists the leaders, and makes everyone's points their `score`. That is for the stage, where no game needs it.
function Standings.show(party: Rules)
	local lines: { HudItem } = {}
	for place, player in Standings.order(party) do
		local gain = Standings.gain(party, player)
		player.score = Standings.of(party, player).points
		if place <= LINES_SHOWN then
			local text: { any } =
				{ if gain > 0 then "{1}: {2} (+{3})" else "{1}: {2}", player.name, player.score, gain }
			lines[place] = { text = text, color = player.color }
		end
	end
	local list: HudItem = { at = "top_right", text = "Standings", icon = "party:trophy", column = lines, boxed = true }
	game.hud("standings", if lines[1] then list else nil)
end

return Standings
