--!strict
-- Chooses a round's awards from what "base:statistics" has counted.
local Awards = {}

type Tally = { deaths: number, shots: number, hits: number, best_streak: number, best_shot: number, is_late: boolean? }
-- `rate` gives nil for a player who is not in the running. `needs` is what must mean something in the round.
type Award = { title: string, needs: string, rate: (Tally) -> number? }

local MOST_AWARDS = 3
local LEAST_SHOTS = 3
local LEAST_STREAK = 3
local LEAST_AT_ONCE = 2
local MANY_SHOTS = 10

-- The best first.
local AWARDS: { Award } = {
	{
		title = "Best aim",
		needs = "accuracy",
		rate = function(tally)
			return if tally.shots >= LEAST_SHOTS and tally.hits > 0 then tally.hits / tally.shots else nil
		end,
	},
	{
		title = "Longest streak",
		needs = "deaths",
		rate = function(tally)
			return if tally.best_streak >= LEAST_STREAK then tally.best_streak else nil
		end,
	},
	{
		title = "Biggest shot",
		needs = "accuracy",
		rate = function(tally)
			return if tally.best_shot >= LEAST_AT_ONCE then tally.best_shot else nil
		end,
	},
	{
		title = "Hardest to kill",
		needs = "deaths",
		-- Sitting out, or coming late, is no feat.
		rate = function(tally)
			return if (tally.shots > 0 or tally.deaths > 0) and not tally.is_late then -tally.deaths else nil
		end,
	},
	{
		title = "Trigger happy",
		needs = "shots",
		rate = function(tally)
			return if tally.shots >= MANY_SHOTS then tally.shots else nil
		end,
	},
}

-- Whoever rates highest, unless that is shared.
local function best(award: Award, tallies: { [Player]: Tally }): Player?
	local leader: Player?, most = nil, -math.huge
	for player, tally in tallies do
		local rating = award.rate(tally)
		if rating and rating >= most then
			leader, most = if rating > most then player else nil, rating
		end
	end
	return leader
end

-- Returns the title of each winner's award. Nobody gets two, so that they go round.
function Awards.choose(tallies: { [Player]: Tally }, meaningful: { [string]: boolean? }): { [Player]: string }
	local titles: { [Player]: string } = {}
	local left = if #game.players() >= 2 then MOST_AWARDS else 0
	for _, award in AWARDS do
		local player = left > 0 and meaningful[award.needs] and best(award, tallies)
		if player and not titles[player] then
			titles[player] = award.title
			left -= 1
		end
	end
	return titles
end

return Awards
