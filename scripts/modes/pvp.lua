--!strict
-- Player against player: the countdown, kills, misses, lives, respawning, power-ups and hazards.
--
-- A mode with `extends: "base:pvp"` gets all of it, but a handler of its own replaces the one here. To run both,
-- start its script from a copy, as "base:team" does: `table.clone(require("base:pvp"))`.
--
-- Any rules script may have these two functions:
--     round_restarted(self)          The players are at their starts, with all their lives and no score.
--     respawn_place(self, player)    Returns where a player comes back, or nil for a safe place.
local Comeback = require("base:comeback")
local Countdown = require("base:countdown")
local Feats = require("base:feats")
local Leavers = require("base:leavers")
local Misses = require("base:misses")
local Outfit = require("base:outfit")
local Places = require("base:places")
local Powers = require("base:powers")
local Shield = require("base:shield")

local Pvp = {
	bring_back = Comeback.bring_back,
	count_down = Countdown.count_down,
	fill_ring = Misses.fill_ring,
	hide_feat = Feats.hide_feat,
	show_shield = Shield.show_shield,
}

-- Nobody is hurt during a countdown, or once the round is decided.
local function is_truce(mode: Mode): boolean
	return Countdown.is_running(mode) or game.outcome() ~= "running"
end

local function has_a_life(mode: Mode, player: Player): boolean
	return player.lives > 0 or mode.props.lives == 0
end

local function sit_out(player: Player)
	player:hud("watching", { text = "Out of lives. You are back in the next round." })
end

-- Gives a player all their lives and no score.
function Pvp.enrol(mode: Mode, player: Player)
	player.lives, player.score = mode.props.lives, 0
	player:hud("watching", nil)
	Feats.end_streak(player)
end

-- Puts these players at their starts, unshielded, behind a countdown.
function Pvp.face_off(mode: Mode, players: { Player })
	mode.data.respawn_ticks = {}
	Countdown.start(mode, mode.props.countdown_seconds)
	Places.line_up(players)
end

-- Starts the round, or starts it again, with these players.
function Pvp.open_round(mode: Mode, players: { Player })
	Leavers.forget(mode)
	for _, player in players do
		Pvp.enrol(mode, player)
	end
	Pvp.face_off(mode, players)
	game.emit("round_restarted")
end

-- Puts a player into a round that is under way, shielded.
function Pvp.drop_in(mode: Mode, player: Player)
	player:spawn(game.emit("respawn_place", player) or Places.safe(player))
	Shield.guard(mode, player, mode.props.shield_seconds)
end

-- Reports a death and takes the life. Returns whether the victim may come back.
function Pvp.count_death(mode: Mode, victim: Player, killer: Player?): boolean
	game.feed(killer, victim)
	Powers.clear(victim)
	Misses.clear(victim)
	Feats.end_streak(victim)
	victim.lives = math.max(victim.lives - 1, 0)
	return has_a_life(mode, victim)
end

function Pvp.on_start(mode: Mode)
	Pvp.open_round(mode, game.players())
end

function Pvp.on_join(mode: Mode, player: Player, starting: boolean)
	if starting then
		return
	end
	Pvp.enrol(mode, player)
	player.lives = Leavers.lives(mode, player)
	if has_a_life(mode, player) then
		Pvp.drop_in(mode, player)
	else
		sit_out(player)
	end
end

function Pvp.on_leave(mode: Mode, player: Player)
	Leavers.note(mode, player)
	Misses.clear(player)
	mode.data.respawn_ticks[player] = nil
end

function Pvp.on_spawn(mode: Mode, player: Player)
	Outfit.dress(mode, player)
	Misses.clear(player)
	Countdown.hold_fire(mode, player)
	Shield.clear(player)
	Powers.clear(player)
end

function Pvp.on_shot(mode: Mode, shot: Shot)
	Shield.lower_guard(shot.player)
	Misses.judge(mode, shot)
	if mode.props.announce then
		Feats.announce(mode, shot.player)
	end
end

function Pvp.on_damage(mode: Mode, damage: Damage): boolean
	if not damage.target:is("player") then
		return true
	end
	local victim, by = damage.target :: Player, damage.by
	local friendly = by ~= nil and by.team ~= nil and by.team == victim.team
	return not (friendly or is_truce(mode) or Shield.absorbs(mode, victim))
end

function Pvp.on_death(mode: Mode, victim: Player, killer: Player?)
	if Pvp.count_death(mode, victim, killer) then
		mode.data.respawn_ticks[victim] = game.tick + math.round(mode.props.respawn_seconds * 60)
		mode:after(mode.props.respawn_seconds, "respawn", victim, mode.data.respawn_ticks[victim])
	else
		sit_out(victim)
	end
end

function Pvp.on_kill(_: Mode, killer: Player, victim: Player?)
	killer.score += 1
	Feats.count_kill(killer, victim)
end

-- The timer. Since it was set, the player may have left or the round started again.
function Pvp.respawn(mode: Mode, player: Player, tick: number)
	if mode.data.respawn_ticks[player] == tick and not player.alive then
		Pvp.drop_in(mode, player)
	end
end

function Pvp.bicho_shot(mode: Mode, bicho: Bicho, shot: Shot)
	if shot.player.alive and bicho.props.power then
		Powers.give(mode, shot.player, bicho.props.power)
	end
	Comeback.schedule(mode, bicho, mode.props.return_seconds)
end

-- No shield helps against one's own shot.
function Pvp.skull_shot(mode: Mode, _: Bicho, shot: Shot)
	if shot.player.alive and not is_truce(mode) then
		shot.player:kill()
	end
end

function Pvp.hazard_touched(_: Mode, hazard: Bicho, player: Player)
	if player.alive then
		player:damage(player.health, nil, hazard)
	end
end

return Pvp
