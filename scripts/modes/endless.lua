--!strict
-- Cooperative play for points. Bichos that share a shot, and hits in quick succession, multiply the score.
local BestScores = require("base:best_scores")
local Coop = require("base:coop")
local Stakes = require("base:stakes")

local Endless = {}

local POINTS = 10

local function end_combo(mode: Mode, player: Player)
	mode.data.combos[player] = nil
	player:hud("combo", nil)
end

local function extend_combo(mode: Mode, player: Player): number
	local last = mode.data.combos[player]
	local combo = math.min(mode.props.max_combo, if last then last.combo + 1 else 1)
	mode.data.combos[player] = { combo = combo, seconds = mode.props.combo_seconds }
	if combo > 1 then
		player:hud("combo", { text = { "Combo ×{1}", combo }, size = "large", color = "yellow", value = combo })
	end
	return combo
end

function Endless.on_start(mode: Mode)
	mode.data.combos = {}
	for _, player in game.players() do
		player.score = 0
		player.lives = mode.props.lives
	end
	Coop.on_start(mode)
	BestScores.show(true)
end

-- A spectator's score went to the list when they left.
function Endless.on_join(mode: Mode, player: Player, starting: boolean)
	player.score = 0
	Coop.on_join(mode, player, starting)
end

function Endless.bicho_shot(_mode: Mode, _bicho: Bicho, shot: Shot)
	shot.data.kills = (shot.data.kills or 0) + 1
end

function Endless.on_shot(mode: Mode, shot: Shot)
	local player, kills = shot.player, shot.data.kills
	if kills and game.outcome() == "running" then
		local points = POINTS * kills * kills * extend_combo(mode, player)
		Stakes.earn(player, points)
		game.popup({ "+{1}", points }, shot.pos, if kills > 1 then "yellow" else "white")
	end
	Coop.on_shot(mode, shot)
	if shot.data.missed or shot.data.foul then
		end_combo(mode, player)
	end
end

function Endless.on_tick(mode: Mode)
	-- Combos wait out the rest between waves.
	if game.count("bicho") > 0 then
		for player, chain in mode.data.combos do
			chain.seconds -= 1 / 60
			if chain.seconds < 0 then
				end_combo(mode, player)
			end
		end
	end
	Coop.on_tick(mode)
end

function Endless.wave_cleared(mode: Mode, wave: number)
	BestScores.show(false)
	if wave % mode.props.waves_per_life == 0 then
		for _, player in game.players() do
			player.lives += 1
			Coop.enter(mode, player)
			game.popup("Extra life!", player.pos, "green")
			player:sound("base:pickup")
		end
	end
end

function Endless.on_leave(mode: Mode, player: Player)
	Coop.on_leave(mode, player)
	mode.data.combos[player] = nil
	if game.outcome() == "running" then
		BestScores.record(player)
	end
end

function Endless.on_end(_mode: Mode)
	local best: Player? = nil
	for _, player in game.players() do
		if BestScores.record(player) == 1 then
			best = player
		end
	end
	if best then
		game.say({ "{1} set a new best score: {2}", best.name, best.score })
	end
	BestScores.show(true)
end

return Endless
