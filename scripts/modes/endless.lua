--!strict
-- Cooperative play for points. Bichos that share a shot, and hits in quick succession, multiply the score.
-- Between waves each player chooses an upgrade.
local BestScores = require("base:best_scores")
local Cards = require("base:endless_cards")
local Coop = require("base:coop")
local Perks = require("base:endless_perks")
local Stakes = require("base:stakes")
local Upgrades = require("base:endless_upgrades")

local Endless = { release_skull = Perks.release_skull, holds_wave = Cards.are_out, on_button = Cards.pick }

local POINTS = 10
-- A boss is worth this much to everyone, times its wave.
local BOSS_POINTS = 200
-- What each level of these upgrades adds: steps of the combo, and a share of the points.
local GREED_STEPS, DAREDEVIL_SHARE = 3, 0.5

local function end_combo(mode: Mode, player: Player)
	mode.data.combos[player] = nil
	player:hud("combo", nil)
	Perks.combo_changed(player, 0)
end

local function extend_combo(mode: Mode, player: Player): number
	local last = mode.data.combos[player]
	local most = mode.props.max_combo + GREED_STEPS * Upgrades.level(player, "greed")
	local combo = math.min(most, if last then last.combo + 1 else 1)
	local seconds = mode.props.combo_seconds * (1 + Upgrades.level(player, "patience"))
	mode.data.combos[player] = { combo = combo, seconds = seconds }
	Perks.combo_changed(player, combo)
	if combo > 1 then
		player:hud("combo", { text = { "Combo ×{1}", combo }, size = "large", color = "yellow", value = combo })
	end
	return combo
end

local function score(shot: Shot, combo: number)
	local kills, daring = shot.data.kills, 1 + DAREDEVIL_SHARE * Upgrades.level(shot.player, "daredevil")
	local points = math.round(POINTS * kills * kills * combo * daring)
	shot.data.kills = nil
	Stakes.earn(shot.player, points)
	game.popup({ "+{1}", points }, shot.pos, if kills > 1 then "yellow" else "white")
end

function Endless.on_start(mode: Mode)
	mode.data.combos, mode.data.killing_shots = {}, {}
	for _, player in game.players() do
		player.score = 0
		player.lives = mode.props.lives
		Perks.forget(player)
	end
	Coop.on_start(mode)
	BestScores.show(true)
end

-- A spectator's score went to the list when they left.
function Endless.on_join(mode: Mode, player: Player, starting: boolean)
	player.score = 0
	Perks.forget(player)
	Coop.on_join(mode, player, starting)
end

function Endless.on_spawn(mode: Mode, player: Player)
	Coop.on_spawn(mode, player)
	Perks.spawned(player)
end

function Endless.bicho_shot(mode: Mode, bicho: Bicho, shot: Shot)
	table.insert(mode.data.killing_shots, shot)
	shot.data.kills = (shot.data.kills or 0) + 1
	shot.data.fallen = shot.data.fallen or {}
	table.insert(shot.data.fallen, bicho.pos)
end

function Endless.skull_shot(mode: Mode, skull: Bicho, shot: Shot)
	if not Perks.stun_skull(mode, shot.player, skull) then
		Coop.skull_shot(mode, skull, shot)
	end
end

function Endless.hazard_touched(mode: Mode, hazard: Bicho, player: Player)
	local lives = player.lives
	Coop.hazard_touched(mode, hazard, player)
	if player.lives < lives and player.alive then
		Perks.hurt(mode, player)
	end
end

-- A gadget's kills earn the combo's multiplier, but do not raise it.
function Endless.gadget_struck(mode: Mode, shot: Shot)
	local chain = mode.data.combos[shot.player]
	if shot.data.kills and game.outcome() == "running" then
		score(shot, if chain then chain.combo else 1)
	end
end

function Endless.on_shot(mode: Mode, shot: Shot)
	local player = shot.player
	Perks.shot_fired(mode, shot)
	if shot.data.kills and game.outcome() == "running" then
		score(shot, extend_combo(mode, player))
	end
	Coop.on_shot(mode, shot)
	if shot.data.foul or (shot.data.missed and Upgrades.level(player, "patience") == 0) then
		end_combo(mode, player)
	end
end

function Endless.on_tick(mode: Mode)
	-- Some kills, such as a keg's, come after their shot was scored.
	for _, shot in mode.data.killing_shots :: { Shot } do
		if table.find(game.players(), shot.player) then
			Endless.gadget_struck(mode, shot)
		end
	end
	table.clear(mode.data.killing_shots)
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
	mode.data.cleared = wave
	BestScores.show(false)
	Cards.deal(mode)
	if wave % mode.props.waves_per_life == 0 then
		for _, player in game.players() do
			player.lives += 1
			Coop.enter(mode, player)
			game.popup("Extra life!", player.pos, "green")
			player:sound("base:pickup")
		end
	end
end

function Endless.boss_beaten(_mode: Mode, wave: number)
	for _, player in game.players() do
		Stakes.earn(player, BOSS_POINTS * wave)
	end
	game.popup({ "+{1}", BOSS_POINTS * wave }, game.size * vec(0.5, 0.25), "yellow")
end

-- For other scripts: `game.emit("grant", player, id)` gives an upgrade.
function Endless.grant(_mode: Mode, player: Player, id: string)
	Upgrades.give(player, id)
end

function Endless.upgrade_taken(mode: Mode, player: Player, id: string)
	Perks.taken(player, id)
	Coop.enter(mode, player)
end

function Endless.extra_fireballs(_mode: Mode): number
	local extra = 0
	for _, player in game.players() do
		extra = math.max(extra, Upgrades.level(player, "daredevil"))
	end
	return extra
end

function Endless.on_leave(mode: Mode, player: Player)
	Coop.on_leave(mode, player)
	Cards.withdraw(mode, player)
	mode.data.combos[player] = nil
	if game.outcome() == "running" then
		BestScores.record(player)
	end
end

function Endless.on_end(mode: Mode)
	local best: Player? = nil
	for _, player in game.players() do
		Cards.withdraw(mode, player)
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
