--!strict
-- Runs in every mode, and adds deaths, accuracy and a few awards to the results.
--
-- Any rules script may set `shot.data.missed` on a shot whose hits do not count, emit `life_lost` with a player who
-- loses a life and stays in the arena, and have this function:
--     counts_shots(self)    Returns false if its shots say nothing of skill.
local Awards = require("base:awards")
local Teams = require("base:teams")

local Statistics = {}

type Cells = { [Player]: string }
type Results = { deaths: Cells?, accuracy: Cells?, awards: Cells }

local function tally_of(rules: Rules, player: Player): Plain
	local data = rules.data
	data.tallies = data.tallies or {}
	local tally = data.tallies[player]
	if not tally then
		tally = { deaths = 0, shots = 0, hits = 0, streak = 0, best_streak = 0, best_shot = 0 }
		data.tallies[player] = tally
	end
	return tally
end

-- How many bichos and enemies a shot hit.
local function targets_hit(shot: Shot): number
	local count = 0
	if not (shot.data.missed or shot.data.foul) then
		for _, hit in shot.hits do
			count += if hit.type ~= "player" or Teams.is_enemy(shot.player, hit) then 1 else 0
		end
	end
	return count
end

-- The results so far. A column that means nothing in this round is nil. Any script may emit "statistics" for them.
function Statistics.statistics(rules: Rules): Results
	local data = rules.data
	local counts_shots = game.emit("counts_shots") ~= false
	-- A projectile has hit nothing yet when it is fired, and some weapons never hit anything.
	local has_accuracy = counts_shots and data.has_hits and not data.has_projectiles
	local tallies, deaths, accuracy = {}, {}, {}
	for _, player in game.players() do
		local tally = tally_of(rules, player)
		tallies[player], deaths[player] = tally, tostring(tally.deaths)
		accuracy[player] = if tally.shots > 0 then `{math.round(100 * tally.hits / tally.shots)}%` else "-"
	end
	return {
		deaths = if data.has_deaths then deaths else nil,
		accuracy = if has_accuracy then accuracy else nil,
		awards = Awards.choose(tallies, { deaths = data.has_deaths, accuracy = has_accuracy, shots = counts_shots }),
	}
end

local function show_columns(results: Results)
	if results.deaths then
		game.column("Deaths", results.deaths)
	end
	if results.accuracy then
		game.column("Accuracy", results.accuracy)
	end
end

-- The shot or the death that ends a round may reach this script after `on_end`.
local function catch_up(rules: Rules)
	if rules.data.ended and rules.data.ended == game.tick then
		show_columns(Statistics.statistics(rules))
	end
end

function Statistics.on_join(rules: Rules, player: Player, starting: boolean)
	if not starting then
		tally_of(rules, player).is_late = true
	end
end

function Statistics.on_shot(rules: Rules, shot: Shot)
	local tally, count = tally_of(rules, shot.player), targets_hit(shot)
	-- What the shooter saw was a hit, so this is neither.
	if count == 0 and shot.late then
		return
	end
	tally.shots += 1
	if count > 0 then
		tally.hits, tally.best_shot = tally.hits + 1, math.max(tally.best_shot, count)
		rules.data.has_hits = true
	elseif #shot.projectiles > 0 then
		rules.data.has_projectiles = true
	end
	catch_up(rules)
end

function Statistics.on_death(rules: Rules, victim: Player)
	local tally = tally_of(rules, victim)
	tally.deaths, tally.streak = tally.deaths + 1, 0
	rules.data.has_deaths = true
	catch_up(rules)
end

Statistics.life_lost = Statistics.on_death

function Statistics.on_kill(rules: Rules, killer: Player)
	local tally = tally_of(rules, killer)
	tally.streak += 1
	tally.best_streak = math.max(tally.best_streak, tally.streak)
end

-- A warm-up does not count.
function Statistics.round_restarted(rules: Rules)
	local data = rules.data
	data.tallies, data.has_deaths, data.has_hits, data.has_projectiles = nil, nil, nil, nil
end

function Statistics.on_end(rules: Rules)
	local results = Statistics.statistics(rules)
	rules.data.ended = game.tick
	show_columns(results)
	for player, title in results.awards do
		game.award(title, player)
	end
end

return Statistics
