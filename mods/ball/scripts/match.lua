--!strict
-- A match: kick-offs, goals, and a clock that stops between them. If it runs out on a tie, the next goal wins.
local Places = require("base:places")
local Teams = require("base:teams")

local Match = {}

local KICK_OFF_SECONDS = 2
local CHEER_SECONDS = 2.5
local COLORS: { [string]: string } = { red = "#ff6a3d", blue = "#45b1ff" }

local function set_phase(mode: Mode, phase: "kick_off" | "play" | "cheer", banner: HudItem?)
	local goals, left = mode.data.goals, mode.data.ticks_left
	mode.data.phase = phase
	for _, player in game.players() do
		Match.on_spawn(mode, player)
	end
	local clock: HudItem = { at = "top", countdown = game.tick + left }
	local golden: HudItem = { at = "top", text = "Golden goal", color = "yellow" }
	game.hud("board", { at = "top", size = "large", text = { "Red {1} : {2} Blue", goals.red, goals.blue } })
	game.hud("clock", if phase ~= "play" then nil elseif left > 0 then clock else golden)
	game.hud("banner", banner)
end

function Match.on_start(mode: Mode)
	mode.data.goals, mode.data.ticks_left = { red = 0, blue = 0 }, math.round(mode.props.match_seconds * 60)
	Teams.deal()
	for _, player in game.players() do
		player.score = 0
	end
	Match.kick_off(mode)
end

-- While one team is empty it is only a warm-up, which a newcomer ends.
function Match.on_join(mode: Mode, player: Player, starting: boolean)
	if starting then
		Teams.keep(player)
	elseif Teams.are_opposed() or game.outcome() ~= "running" then
		Teams.admit(player)
		player:spawn()
	else
		mode:cancel("whistle")
		mode:cancel("kick_off")
		Match.on_start(mode)
	end
end

function Match.on_spawn(mode: Mode, player: Player)
	local free = mode.data.phase ~= "kick_off"
	player.can_move, player.can_fire = free, free
end

-- Ends the match if it is decided, or else lines the teams up.
function Match.kick_off(mode: Mode)
	local red, blue = mode.data.goals.red, mode.data.goals.blue
	if math.max(red, blue) >= mode.props.goals or (mode.data.ticks_left <= 0 and red ~= blue) then
		set_phase(mode, "cheer")
		game.win(if red > blue then "red" else "blue")
		return
	elseif not Teams.are_opposed() then
		Teams.deal()
	end
	game.reset()
	Places.line_up(game.players())
	set_phase(mode, "kick_off", { at = "bottom", text = "Kick-off", size = "large", boxed = true })
	mode:after(KICK_OFF_SECONDS, "whistle")
end

function Match.whistle(mode: Mode)
	game.sound("whistle")
	set_phase(mode, "play")
end

function Match.on_tick(mode: Mode)
	if mode.data.phase ~= "play" then
		return
	end
	mode.data.ticks_left -= 1
	if mode.data.ticks_left == 0 then
		Match.whistle(mode)
		if mode.data.goals.red ~= mode.data.goals.blue then
			Match.kick_off(mode)
		end
	end
end

-- The scorer is the last of the scoring team to have played the ball, so a deflection takes nothing from them.
function Match.ball_entered(mode: Mode, ball: Bicho, zone: string)
	if mode.data.phase ~= "play" or not COLORS[zone] then
		return
	end
	local team = if zone == "red" then "blue" else "red"
	local scorer: Player? = ball.data[team]
	local banner: HudItem = { at = "center", text = "GOAL!", detail = "Own goal", size = "large", boxed = true }
	if scorer and scorer.alive then
		scorer.score += 1
		banner.detail = { "{1} scores", scorer.name }
	end
	mode.data.goals[team] += 1
	game.mark("GOAL!", if scorer and scorer.alive then scorer else nil)
	game.effect("goal", ball.pos, COLORS[team])
	ball:destroy(true)
	set_phase(mode, "cheer", banner)
	mode:after(CHEER_SECONDS, "kick_off")
end

-- For a script that stops the match early, as the party's does.
function Match.team_points(mode: Mode): { [string]: number }
	return table.clone(mode.data.goals)
end

return Match
