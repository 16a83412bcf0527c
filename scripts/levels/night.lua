--!strict
-- A dark level. Players see only what is lit, and every shot lights its cross. A miss spends one of the shooter's
-- flares, which come back with time, and costs a life only when they have none. The level sets `free_misses`.
local Lamps = require("base:lamps")

local Night = {}

local FLARES, REFILL_SECONDS = 3, 5

local function flares(level: Level, player: Player): number
	return FLARES - (level.data[player] or 0)
end

local function set_flares(level: Level, player: Player, count: number)
	level.data[player] = FLARES - count
	player:hud("flares", {
		at = "bottom_right",
		text = if count > 0 then "Flares" else "No flares: a miss costs a life",
		icon = "base:lantern#1",
		count = count,
		color = if count > 0 then "#ffd58a" else "red",
		value = count,
	})
end

function Night.on_spawn(level: Level, player: Player)
	player.avatar = "base:night_hunter"
	set_flares(level, player, flares(level, player))
end

function Night.on_start(level: Level)
	level:after(REFILL_SECONDS, "refill")
end

function Night.refill(level: Level)
	for _, player in game.players() do
		set_flares(level, player, math.min(FLARES, flares(level, player) + 1))
	end
	level:after(REFILL_SECONDS, "refill")
end

function Night.on_shot(level: Level, shot: Shot)
	Lamps.light_cross(shot.pos)
	if not shot.data.missed then
		return
	end
	local left = flares(level, shot.player)
	if left > 0 then
		set_flares(level, shot.player, left - 1)
	else
		game.emit("penalise", shot, "Miss!")
	end
end

-- Each form of the last boss that falls gives everyone a life, which brings back those who were out.
function Night.eclipse_waned(_level: Level)
	for _, player in game.players() do
		player.lives += 1
		game.emit("enter", player)
		game.effect("base:pickup", player)
		game.popup("Extra life!", player.pos, "pink")
	end
end

return Night
