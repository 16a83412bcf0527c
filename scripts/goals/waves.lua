--!strict
-- Waves without end, each larger and faster than the last. It emits `wave_cleared` with the wave's number.
local Census = require("base:census")

local Waves = {}

local MAX_SKULLS = 4
-- In px: how far from every player a bicho tries to appear.
local ELBOW_ROOM = 280

local function quiet_place(): vector
	local best, best_room = vector.zero, -1
	for _ = 1, 12 do
		local place = game.random_place(48)
		local player = game.nearest(place, "player")
		local room = if player then vector.magnitude(player.pos - place) else math.huge
		if room >= ELBOW_ROOM then
			return place
		elseif room > best_room then
			best, best_room = place, room
		end
	end
	return best
end

local function release(type: string, count: number, speed: number)
	for _ = 1, count do
		local vel = game.random_heading() * speed * (0.8 + 0.4 * game.random())
		game.effect("base:appear", game.spawn(type, { pos = quiet_place(), vel = vel }))
	end
end

local function announce(goal: Goal, wave: number)
	goal.data.wave = wave
	goal.data.resting = true
	game.hud("wave", { at = "top", text = { "Wave {1}", wave }, size = "large", value = wave })
	goal:after(goal.props.pause_seconds, "begin_wave")
end

function Waves.on_start(goal: Goal)
	announce(goal, 1)
end

function Waves.begin_wave(goal: Goal)
	local wave, crowd = goal.data.wave, goal.props.crowd
	for index = 1, if #crowd > 0 then 4 + 2 * wave else 0 do
		release(crowd[index % #crowd + 1], 1, 80 + 8 * wave)
	end
	release("base:fireball", wave // 2, 190 + 8 * wave)
	-- Skulls outlive their wave.
	if wave % 3 == 0 and game.count("base:skull") < MAX_SKULLS then
		release("base:skull", 1, 80)
	end
	goal.data.resting = false
	game.hud("wave", { at = "top", text = { "Wave {1}", wave }, value = wave })
	game.sound("base:go")
end

function Waves.on_tick(goal: Goal)
	if not goal.data.resting and game.count("bicho") == 0 and game.outcome() == "running" then
		game.emit("wave_cleared", goal.data.wave)
		announce(goal, goal.data.wave + 1)
	end
end

-- More bichos are better, and a skull spoils it. No shot wins.
function Waves.rate_shot(_props: Plain, hit: Census, all: Census): number
	return if Census.split(hit, { "base:skull" }) > 0 then 0 else 0.9 * Census.share(hit, all, { "bicho" })
end

return Waves
