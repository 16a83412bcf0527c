--!strict
-- The scene of a game. It plays by its own rules: this only stops one that runs long, and turns its end into places.
local Games = require("party:games")
local Merit = require("party:merit")
local Programme = require("party:programme")
local Referee = require("base:referee")
local Standings = require("party:standings")

local Contest = {}

local WARNING_SECONDS = 5
-- Someone who joins after this share of a game earns nothing by it.
local LATEST_ENTRY = 0.5

local function notes_of(party: Rules, player: Player): Plain
	local scene = party.data.scene
	scene.notes = scene.notes or {}
	scene.notes[player.key] = scene.notes[player.key] or { joined = game.tick, last_death = 0, gates = 0, passing = 0 }
	return scene.notes[player.key]
end

-- The winner comes first. A team shares one place, and the others follow by the game's own measure.
local function places(party: Rules, winner: (Player | string)?): { [Player]: number }
	local merits = {}
	for _, player in game.players() do
		local notes = notes_of(party, player)
		if notes.joined <= game.tick * LATEST_ENTRY then
			local merit = if player.team then {} else Games.merit(player, notes)
			table.insert(merit, 1, if (player.team or player) == winner then 1 else 0)
			merits[player] = merit
		end
	end
	return Merit.places(merits)
end

-- Gives the game to whoever leads. A game whose teams' points are not their players' scores has `team_points`.
local function stop(party: Rules)
	local points: { [Player | string]: number } = {}
	for player, place in places(party, nil) do
		local side = player.team or player
		points[side] = (points[side] or 0) + (if player.team then player.score else -place)
	end
	game.say("Time is up!")
	Referee.decide(game.emit("team_points") or points)
end

function Contest.on_start(party: Rules)
	party.data.coming = nil
	for _, player in game.players() do
		notes_of(party, player)
	end
	game.next_round(Programme.find(Programme.INTERLUDE))
end

-- A runner who comes back starts the course again.
function Contest.on_join(party: Rules, player: Player)
	notes_of(party, player).gates = 0
end

function Contest.on_death(party: Rules, victim: Player)
	notes_of(party, victim).last_death = game.tick
end

-- The race emits this.
function Contest.gate_passed(party: Rules, player: Player)
	local scene, notes = party.data.scene, notes_of(party, player)
	scene.passings = (scene.passings or 0) + 1
	notes.gates, notes.passing = notes.gates + 1, scene.passings
end

function Contest.on_tick(party: Rules)
	local limit = math.round(party.props.limit_seconds * 60)
	if game.outcome() ~= "running" then
		return
	elseif game.tick >= limit then
		stop(party)
	elseif game.tick == limit - WARNING_SECONDS * 60 then
		game.hud("party_clock", { at = "top", text = "Round ends in", countdown = limit, color = "orange" })
	end
end

function Contest.on_end(party: Rules, _: string, winner: (Player | string)?)
	Standings.record(party, places(party, winner))
	local cells = {}
	for _, player in game.players() do
		cells[player] = `{Standings.of(party, player).points} (+{Standings.gain(party, player)})`
	end
	game.column("Party", cells)
	game.hud("party_clock", nil)
	local is_last = Standings.played(party) >= party.props.rounds
	game.next_round(Programme.find(if is_last then Programme.CEREMONY else Programme.INTERLUDE))
end

return Contest
