--!strict
-- The daily puzzle. There are no lives: a miss, a skull or a bad hit ends the try, and the same puzzle begins again.
local Calendar = require("base:daily_calendar")
local Coop = require("base:coop")
local Diary = require("base:daily_diary")
local Panels = require("base:daily_panels")
local Puzzle = require("base:daily_puzzle")

local Daily = { on_damage = Coop.on_damage }

local RETRY_SECONDS = 1.5

local function end_try(mode: Mode, mark: string, why: Text)
	if mode.data.failed or game.outcome() ~= "running" then
		return
	end
	mode.data.failed = true
	for _, player in game.players() do
		player.can_fire = false
		Diary.note(player, mark, false)
	end
	game.hud("failure", { at = "center", text = why, size = "large", color = "red", boxed = true })
	game.sound("base:fail")
	mode:after(RETRY_SECONDS, "try_again")
end

local function enter(mode: Mode, player: Player)
	player:spawn()
	player.can_fire = not mode.data.failed
	Panels.show_player(player)
end

function Daily.on_start(mode: Mode)
	for _, spawn in Puzzle.make(game.seed, Calendar.day(game.seed).weekday).spawns do
		game.spawn(spawn.type, { pos = spawn.pos, vel = spawn.vel })
	end
	Panels.show_day()
	for _, player in game.players() do
		enter(mode, player)
	end
end

function Daily.on_join(mode: Mode, player: Player, starting: boolean)
	if not starting then
		enter(mode, player)
	end
end

function Daily.on_shot(mode: Mode, shot: Shot)
	if not shot.late and (#shot.hits == 0 or shot.hits[1].type == "player") then
		shot.data.missed = true
		end_try(mode, "missed", "Miss!")
	end
end

function Daily.skull_shot(mode: Mode)
	end_try(mode, "skull", "Not the skull!")
end

function Daily.hazard_touched(mode: Mode, _hazard: Bicho, player: Player)
	if not mode.data.failed and game.outcome() == "running" then
		game.effect("base:hurt", player)
		end_try(mode, "skull", "Ouch!")
	end
end

function Daily.fail(mode: Mode, _shot: Shot, why: Text): boolean
	end_try(mode, "failed", why)
	return true
end

function Daily.try_again(_mode: Mode)
	if game.outcome() == "running" then
		game.restart()
	end
end

function Daily.on_end(_mode: Mode, outcome: string)
	game.hud("failure", nil)
	if outcome == "won" then
		for _, player in game.players() do
			Diary.note(player, "solved", true)
			Panels.show_player(player)
		end
	end
end

return Daily
