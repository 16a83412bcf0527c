--!strict
-- Waves without end, each larger and faster than the last. It emits `wave_cleared` with the wave's number, and
-- holds the next wave back while `holds_wave` answers true. A `programme` adds other bichos, bosses and arenas.
local Arenas = require("base:endless_arenas")
local Census = require("base:census")
local Programme = require("base:endless_programme")

local Waves = {}

local MAX_SKULLS, WAVES_PER_SKULL = 4, 6
-- Late in a run: the waves for each further skull, and the px/s that each wave adds to their speed.
local LATE_WAVES_PER_SKULL, LATE_SKULL_GAIN = 2, 8
local SKULL_SPEED, GUEST_SPEED = 80, 90
-- A boss is given this many times as long before overtime.
local BOSS_PATIENCE = 3
-- In px: how far from every player a bicho tries to appear.
local ELBOW_ROOM = 280
-- In px: the square that must be clear of walls for a plain bicho, for a guest, and for a boss with its shields.
local PLAIN_ROOM, GUEST_ROOM, BOSS_ROOM = 48, 96, 300

local function quiet_place(size: number): vector
	local best, best_room = vector.zero, -1
	for _ = 1, 12 do
		local place = game.random_place(size)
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

local function release(type: string, count: number, speed: number, act: any)
	for _ = 1, count do
		local vel = game.random_heading() * speed * (0.8 + 0.4 * game.random())
		local pos = quiet_place(if game.is(type, "boss") then BOSS_ROOM elseif act then GUEST_ROOM else PLAIN_ROOM)
		game.effect("base:appear", game.spawn(type, { pos = pos, vel = vel, props = act and act.props }))
	end
end

local function programme_of(goal: Goal): any
	return if goal.props.programme ~= "" then game.read(goal.props.programme) else nil
end

-- Builds the wave's arena, and returns a line about what is new in it.
local function set_stage(programme: any, wave: number): string?
	local id, boss = Programme.arena(programme, wave), Programme.boss(programme, wave)
	local newcomer = Programme.newcomer(programme, wave)
	local arena = if id then game.read(id) else nil
	if arena then
		Arenas.build(arena)
	end
	game.music(boss and boss.music)
	return if boss then "Boss wave" elseif newcomer then newcomer.tip else arena and arena.title
end

local function announce(goal: Goal, wave: number)
	local programme = programme_of(goal)
	goal.data.wave, goal.data.phase = wave, "announced"
	goal.data.news = programme and set_stage(programme, wave)
	game.hud("wave", { at = "top", text = { "Wave {1}", wave }, detail = goal.data.news, size = "large", value = wave })
	goal:after(goal.props.pause_seconds, "begin_wave")
end

local function release_crowd(goal: Goal, wave: number)
	local crowd = goal.props.crowd
	for index = 1, if #crowd > 0 then 4 + 2 * wave else 0 do
		release(crowd[index % #crowd + 1], 1, 80 + 8 * wave)
	end
	release("base:fireball", wave // 2 + (game.emit("extra_fireballs") or 0), 190 + 8 * wave)
end

-- Past the programme's `late_wave` they grow in number and in speed for ever, so that every run ends.
local function release_skulls(programme: any, wave: number)
	local late = math.max(wave - programme.late_wave, 0)
	local early = if Programme.boss(programme, wave) then 0 else math.min(MAX_SKULLS, wave // WAVES_PER_SKULL)
	release("base:skull", early + late // LATE_WAVES_PER_SKULL, SKULL_SPEED + late * LATE_SKULL_GAIN)
end

local function release_programme(goal: Goal, programme: any, wave: number)
	local boss = Programme.boss(programme, wave)
	if boss then
		release(boss.bicho, 1, GUEST_SPEED, boss)
		for _, bicho in if boss.health then game.bichos(boss.bicho) else {} do
			bicho.max_health, bicho.health = boss.health, boss.health
		end
	else
		release_crowd(goal, wave)
		for _, guest in Programme.guests(programme, wave) do
			release(guest.bicho, 1, GUEST_SPEED, guest)
		end
	end
	release_skulls(programme, wave)
	goal:after(programme.overtime_seconds * if boss then BOSS_PATIENCE else 1, "overtime")
end

function Waves.on_start(goal: Goal)
	announce(goal, 1)
end

function Waves.begin_wave(goal: Goal)
	local wave, programme = goal.data.wave, programme_of(goal)
	if programme then
		release_programme(goal, programme, wave)
	else
		release_crowd(goal, wave)
		-- Skulls outlive their wave.
		if wave % 3 == 0 and game.count("base:skull") < MAX_SKULLS then
			release("base:skull", 1, SKULL_SPEED)
		end
	end
	goal.data.phase = "fighting"
	game.hud("wave", { at = "top", text = { "Wave {1}", wave }, detail = goal.data.news, value = wave })
	game.sound("base:go")
end

function Waves.overtime(goal: Goal)
	release("base:skull", 1, SKULL_SPEED)
	goal:after(programme_of(goal).overtime_seconds, "overtime")
end

function Waves.on_tick(goal: Goal)
	if game.outcome() ~= "running" then
		return
	end
	if goal.data.phase == "fighting" and game.count("bicho") + game.count("boss") == 0 then
		goal.data.phase = "cleared"
		goal:cancel("overtime")
		local programme = programme_of(goal)
		if programme then
			Arenas.clear()
			if Programme.boss(programme, goal.data.wave) then
				game.emit("boss_beaten", goal.data.wave)
			end
		end
		game.emit("wave_cleared", goal.data.wave)
	end
	if goal.data.phase == "cleared" and not game.emit("holds_wave") then
		announce(goal, goal.data.wave + 1)
	end
end

-- More bichos are better, and a skull spoils it. No shot wins.
function Waves.rate_shot(_props: Plain, hit: Census, all: Census): number
	return if Census.split(hit, { "base:skull" }) > 0 then 0 else 0.9 * Census.share(hit, all, { "bicho", "boss" })
end

return Waves
