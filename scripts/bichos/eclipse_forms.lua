--!strict
-- The four forms of the last boss: how each begins, moves and strikes.

type Form = {
	title: string,
	advice: string,
	color: string,
	strike_seconds: number,
	begin: (boss: Bicho) -> (),
	-- Runs on every tick, with the seconds since the form began.
	move: (boss: Bicho, age: number) -> (),
	-- `count` is 1 for the form's first strike.
	strike: (boss: Bicho, count: number) -> (),
}

-- A body that circles the boss, from `angle` at `turn` degrees a second.
type Satellite = { body: Bicho, radius: number, angle: number, turn: number }

-- In px/s.
local RAY_SPEED, GLIDE_SPEED, SATELLITE_SPEED, DEBRIS_SPEED, SUCTION = 170, 260, 600, 90, 520
-- In px: how far its light reaches as the sun and later, its moons' orbit, and the gap that it keeps from the edges.
local DAYLIGHT, GLOW, MOON_ORBIT, MARGIN = 1700, 240, 128, 100
-- In px from the ring: where the last form's rays begin.
local CORNER_DISTANCE = 430
local FAN_DEGREES = 22
local MOST_SHADES = 4
-- The ticks for which it cannot hurt after it has vanished and come back.
local ARRIVAL_TICKS = 60
-- Longer than a player's ping, so that they see the suction with no correction.
local SUCTION_DELAY = 0.25
-- The seals come onto one cross at `FIRST_CROSS` seconds, and every 9 s after.
local FIRST_CROSS = 7
local SEALS = {
	{ sprite = "base:red", radius = 250, angle = 0, turn = 20 },
	{ sprite = "base:blue", radius = 250, angle = 180, turn = 20 },
	{ sprite = "base:green", radius = 170, angle = 90, turn = -30 },
	{ sprite = "base:yellow", radius = 170, angle = 270, turn = -30 },
}

-- Spawns something that goes when the form ends.
local function add_part(boss: Bicho, kind: string, pos: vector, vel: vector?): Bicho
	local part = game.spawn(kind, { pos = pos, vel = vel })
	part.data.boss = boss
	table.insert(boss.data.parts, part)
	return part
end

local function add_satellite(boss: Bicho, kind: string, radius: number, angle: number, turn: number): Bicho
	local body = add_part(boss, kind, boss.pos)
	table.insert(boss.data.satellites, { body = body, radius = radius, angle = angle, turn = turn })
	return body
end

local function add_moons(boss: Bicho, count: number, turn: number)
	for index = 1, count do
		add_satellite(boss, "base:eclipse_moon", MOON_ORBIT, 360 * index / count, turn)
	end
end

local function steer(body: Bicho, to: vector, speed: number)
	local vel = (to - body.pos) * 60
	body.vel = if vector.magnitude(vel) > speed then vector.normalize(vel) * speed else vel
end

local function glide(boss: Bicho, to: vector, age: number)
	steer(boss, to, GLIDE_SPEED)
	for _, satellite: Satellite in boss.data.satellites do
		if satellite.body.alive then
			local offset = game.heading(satellite.angle + satellite.turn * age) * satellite.radius
			steer(satellite.body, boss.pos + offset, SATELLITE_SPEED)
		end
	end
end

local function hold_centre(boss: Bicho, age: number)
	glide(boss, game.size / 2, age)
end

local function shoot(boss: Bicho, from: vector, degrees: number)
	add_part(boss, "base:eclipse_ray", from, game.heading(degrees) * RAY_SPEED)
end

local function shoot_ring(boss: Bicho, count: number)
	local first = game.random(360)
	for index = 1, count do
		shoot(boss, boss.pos, first + 360 * index / count)
	end
end

-- A fan at each player, with this many rays on either side of the middle one.
local function shoot_fans(boss: Bicho, wings: number)
	for _, player in game.players() do
		if player.alive then
			for index = -wings, wings do
				shoot(boss, boss.pos, game.angle(player.pos - boss.pos) + index * FAN_DEGREES)
			end
		end
	end
end

-- The place near the arena's edge that lies this way from its centre.
local function rim(degrees: number): vector
	local way = game.heading(degrees)
	local room = game.size / 2 - vec(MARGIN, MARGIN) / 2
	return game.size / 2 + way / math.max(math.abs(way.x) / room.x, math.abs(way.y) / room.y)
end

local function is_clear_of_players(pos: vector, radius: number): boolean
	return #game.near(pos, radius, "player") == 0
end

local sun: Form = {
	title = "The False Sun",
	advice = "Shoot between its moons",
	color = "#ffb02e",
	strike_seconds = 2.2,
	begin = function(boss)
		boss.light = DAYLIGHT
		add_moons(boss, 4, 50)
	end,
	move = function(boss, age)
		glide(boss, game.size * vec(0.5 + 0.27 * math.sin(age * 0.4), 0.42 + 0.12 * math.sin(age * 0.8)), age)
	end,
	strike = function(boss, count)
		if count % 2 == 1 then
			shoot_ring(boss, 12)
		else
			shoot_fans(boss, 1)
		end
	end,
}

-- It leaves a shade behind, and comes back far from the players.
local function vanish(boss: Bicho)
	if game.count("base:shade") < MOST_SHADES and game.is_free(boss.pos, MARGIN / 2) then
		add_part(boss, "base:shade", boss.pos)
	end
	game.effect("base:appear", boss.pos, "#c08cff")
	local margin = vec(MARGIN, MARGIN)
	for _ = 1, 12 do
		boss.pos = vector.clamp(game.random_place(boss.size.x), margin, game.size - margin)
		if is_clear_of_players(boss.pos, 3 * MARGIN) then
			break
		end
	end
	boss.vel = game.random_heading() * GLIDE_SPEED / 3
	boss.data.harmless_until = game.tick + ARRIVAL_TICKS
end

local eclipse: Form = {
	title = "The Eclipse",
	advice = "It shows itself as it strikes",
	color = "#c08cff",
	strike_seconds = 2.2,
	begin = function(boss)
		boss.light, boss.clip, boss.vel = GLOW, "eclipse", vector.zero
	end,
	move = function() end,
	strike = function(boss)
		shoot_fans(boss, 1)
		boss.light = 0
		vanish(boss)
	end,
}

local maw: Form = {
	title = "The Maw",
	advice = "Keep your distance: it pulls",
	color = "#ff6ad0",
	strike_seconds = 1.9,
	begin = function(boss)
		boss.light, boss.clip = GLOW, "maw"
		add_moons(boss, 6, -40)
		add_part(boss, "base:eclipse_pull", boss.pos):attach(boss, vector.zero)
	end,
	move = hold_centre,
	strike = function(boss, count)
		for _, player in game.players() do
			if player.alive and player.pos ~= boss.pos then
				player:impulse(vector.normalize(boss.pos - player.pos) * SUCTION, SUCTION_DELAY)
			end
		end
		for _ = 1, 4 do
			local degrees = game.random(360)
			if is_clear_of_players(rim(degrees), 2 * MARGIN) then
				add_part(boss, "base:eclipse_debris", rim(degrees), game.heading(degrees + 130) * DEBRIS_SPEED)
			end
		end
		if count % 2 == 0 then
			shoot_ring(boss, 8)
		end
	end,
}

local seals: Form = {
	title = "The Four Seals",
	advice = "Stand in the ring. Take all four with one cross",
	color = "#ffe680",
	strike_seconds = 3,
	begin = function(boss)
		boss.clip, boss.shootable, boss.appears_as = nil, false, "base:eclipse_ring"
		for _, seal in SEALS do
			local angle = seal.angle - seal.turn * FIRST_CROSS
			local body = add_satellite(boss, "base:eclipse_seal", seal.radius, angle, seal.turn)
			body.sprite = seal.sprite
			body:line_to(boss, "#ffe68060", 2)
		end
	end,
	move = hold_centre,
	-- Rays close on the ring from the four corners. They cross it between the seals' meetings.
	strike = function(boss)
		for degrees = 45, 315, 90 do
			shoot(boss, boss.pos + game.heading(degrees) * CORNER_DISTANCE, degrees + 180)
		end
	end,
}

return { sun, eclipse, maw, seals }
