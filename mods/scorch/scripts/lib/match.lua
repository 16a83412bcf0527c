--!strict
-- What lasts from round to round: money, points, and the count of rounds until a champion is named.
local Arsenal = require("scorch:arsenal")

local WIN_POINTS = 3
local STARTING_KIT = { "scorch:bouncer", "scorch:shield" }

local Match = {}

local function pay(player: Player, money: number)
	player.data.money += money
	Arsenal.show(player)
end

local function name_champions()
	local best = 0
	local names: { string } = {}
	for _, player in game.players() do
		if player.score > best then
			best = player.score
			table.clear(names)
		end
		if player.score == best then
			table.insert(names, player.name)
		end
	end
	local text: Text = { "Champion with {2} points: {1}", table.concat(names, ", "), best }
	game.say(text)
	game.hud("champion", { text = text, icon = "base:star", size = "large", color = "yellow", boxed = true })
end

-- Gives a player what everyone starts a match with.
local function enrol(player: Player)
	player.score = 0
	player.data.money = game.props.start_money
	Arsenal.empty(player)
	for _, id in STARTING_KIT do
		Arsenal.add_pack(player, id)
	end
end

-- Keeps what a player owns until the match ends, since spectating or losing the connection empties their `data`.
function Match.leave(player: Player)
	game.data.away = game.data.away or {}
	game.data.away[player] = { money = player.data.money, stock = player.data.stock, weapon = player.data.weapon }
end

-- A player who comes back has what they left with, and no second starting kit.
function Match.join(player: Player)
	local owned = game.data.away and game.data.away[player]
	if owned then
		player.data.money, player.data.stock, player.data.weapon = owned.money, owned.stock, owned.weapon
	else
		enrol(player)
	end
end

function Match.begin_round()
	local played = game.data.played or 0
	if played >= game.props.rounds then
		played = 0
		name_champions()
		game.data.away = nil
		for _, player in game.players() do
			enrol(player)
		end
	end
	game.data.played = played
	if game.props.rounds > 1 then
		game.hud("round", { at = "top_right", text = { "Round {1} of {2}", played + 1, game.props.rounds } })
	end
end

function Match.reward_kill(killer: Player)
	killer.score += 1
	pay(killer, game.props.kill_pay)
end

function Match.end_round(winner: (Player | string)?)
	game.data.played += 1
	for _, player in game.players() do
		if player == winner then
			player.score += WIN_POINTS
			pay(player, game.props.win_pay)
		end
		pay(player, game.props.wage)
	end
end

return Match
