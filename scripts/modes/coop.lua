--!strict
-- Lives, misses and hazards for players on one side. A goal emits `fail` to have the level restarted, and then
-- hears `restarted`. A level that is failed or lost takes back its points.
local Flourish = require("base:flourish")
local Leavers = require("base:leavers")
local Shield = require("base:shield")
local Stakes = require("base:stakes")
local Stuck = require("base:stuck")

local Coop = { show_shield = Shield.show_shield }

local RESTART_SECONDS = 1.5
local RESPAWN_SECONDS = 1

local function spawn_unprotected(player: Player)
	Shield.clear(player)
	player:spawn()
end

local function take_life(mode: Mode, player: Player, why: Text)
	Stuck.failed(mode)
	game.popup(why, player.pos, "red")
	player.lives -= 1
	if player.lives > 0 then
		game.effect("base:hurt", player)
		game.emit("life_lost", player)
	else
		player:kill()
	end
end

local function can_be_hurt(player: Player): boolean
	return player.alive and game.outcome() == "running"
end

-- A shot costs at most one life.
function Coop.penalise(mode: Mode, shot: Shot, why: Text)
	if not shot.data.penalised and can_be_hurt(shot.player) then
		shot.data.penalised = true
		take_life(mode, shot.player, why)
	end
end

local function is_miss(shot: Shot): boolean
	-- Bichos come before players in `hits`.
	return not shot.late and (#shot.hits == 0 or shot.hits[1].type == "player")
end

function Coop.on_join(mode: Mode, player: Player, starting: boolean)
	player.lives = Leavers.lives(mode, player)
	if not starting then
		Coop.enter(mode, player)
		Stuck.show(mode)
	end
end

function Coop.on_leave(mode: Mode, player: Player)
	Leavers.note(mode, player)
	player:hud("retry", nil)
	player:hud("help", nil)
	Stuck.show(mode)
end

function Coop.on_button(mode: Mode, _player: Player, button: string)
	Stuck.press(mode, button)
end

function Coop.on_start(mode: Mode)
	Stakes.forfeit()
	for _, player in game.players() do
		-- A win gives everyone a life, so this is a retry.
		if player.lives <= 0 then
			player.lives = mode.props.lives
		end
		spawn_unprotected(player)
	end
	Stuck.start(mode)
end

-- Brings a player into a level that is under way.
function Coop.enter(mode: Mode, player: Player)
	if table.find(game.players(), player) and not player.alive and player.lives > 0 then
		player:spawn()
		Shield.guard(mode, player, mode.props.protection_seconds)
	end
end

function Coop.on_spawn(mode: Mode, player: Player)
	player.can_fire = not mode.data.failed
end

function Coop.hazard_touched(mode: Mode, _hazard: Bicho, player: Player)
	if can_be_hurt(player) and not Shield.absorbs(mode, player) then
		Shield.guard(mode, player, mode.props.protection_seconds)
		take_life(mode, player, "Ouch!")
	end
end

-- A bicho is worth its prop `points`, or else 1.
function Coop.bicho_shot(_mode: Mode, bicho: Bicho, shot: Shot)
	if game.outcome() == "running" then
		Stakes.earn(shot.player, bicho.props.points or 1)
	end
end

-- A goal that wants skulls shot clears `foul` in its own `skull_shot`.
function Coop.skull_shot(_mode: Mode, _skull: Bicho, shot: Shot)
	shot.data.foul = true
end

function Coop.on_shot(mode: Mode, shot: Shot)
	-- A mode that extends this one may have its own use for pauses.
	Flourish.celebrate(shot, if game.mode == "base:coop" then mode.props.beat_seconds else 0)
	if shot.data.foul then
		Coop.penalise(mode, shot, "Not the skull!")
	elseif is_miss(shot) then
		shot.data.missed = true
		if not mode.props.free_misses and can_be_hurt(shot.player) then
			game.sound("base:miss", shot.pos)
			Coop.penalise(mode, shot, "Miss!")
		end
	end
end

function Coop.on_damage(_mode: Mode, damage: Damage): boolean
	return not (damage.by and damage.target:is("player"))
end

-- A death that another script dealt costs a life too.
function Coop.on_death(mode: Mode, victim: Player)
	if victim.lives > 0 then
		victim.lives -= 1
		Stuck.failed(mode)
		mode:after(RESPAWN_SECONDS, "enter", victim)
	end
end

-- `shot` is the first of the volley at fault.
function Coop.fail(mode: Mode, shot: Shot, why: Text): boolean
	mode.data.failed = true
	Stakes.forfeit()
	Coop.penalise(mode, shot, "Failed!")
	for _, player in game.players() do
		player.can_fire = false
	end
	game.hud("failure", { at = "center", text = why, size = "large", color = "red", boxed = true })
	game.sound("base:fail")
	mode:after(RESTART_SECONDS, "restart")
	return true
end

function Coop.restart(mode: Mode)
	if game.outcome() ~= "running" then
		return
	end
	mode.data.failed = false
	game.hud("failure", nil)
	game.reset()
	for _, player in game.players() do
		if player.alive then
			spawn_unprotected(player)
		end
	end
	game.emit("restarted")
end

function Coop.on_tick(mode: Mode)
	Stakes.collect()
	Stuck.tick(mode)
	local players = game.players()
	for _, player in players do
		if player.lives > 0 then
			return
		end
	end
	if #players > 0 then
		game.lose()
	end
end

function Coop.on_end(mode: Mode, outcome: string)
	game.hud("failure", nil)
	Stuck.show(mode)
	if outcome == "won" then
		Stuck.won()
		Stakes.keep()
		for _, player in game.players() do
			player.lives += 1
		end
	end
end

return Coop
