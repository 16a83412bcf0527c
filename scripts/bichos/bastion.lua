--!strict
-- A castle that fights in three phases, each with a third of its health. It stands inside circling shields; then it
-- roams in a shell of bricks; then it charges, clad in iron, and can be hurt only while a wall has dazed it.
local Gunnery = require("base:gunnery")

local Bastion = { on_touch = require("base:skull").on_touch, on_damage = Gunnery.on_damage }

-- Bots tell by this that it cannot be hurt.
Bastion.IRONCLAD = "base:bastion#1"
local DAZED = "base:bastion#2"

local PHASES = { "stand", "roam", "wind_up" }
local ADVICE = { "Shoot between the shields!", "Break its shell!", "Make it hit a wall!" }
local PAUSE_SECONDS = 1.5
-- When each shield goes up. An orbit takes 6 s, so two gaps are left.
local PLATE_SECONDS = { 0, 0.4, 0.8, 1.2, 1.6, 3, 3.4, 3.8, 4.2, 4.6 }
local VOLLEY_BALLS, VOLLEY_SPREAD, VOLLEY_SECONDS, VOLLEY_SPEED = 3, 40, 3.4, 160
local SHELL = { vec(-1.5, -0.5), vec(-1.5, 0.5), vec(1.5, -0.5), vec(1.5, 0.5) }
local SHELL_STEP, SHELL_SECONDS, ROAM_SPEED = 46, 6, 70
local RING_BALLS, RING_SECONDS, RING_SPEED = 8, 4, 140
local WIND_UP_SECONDS, CHARGE_SPEED, DAZED_SECONDS = 1.2, 620, 3
local MARK_STEP = 80

local function clad(self: Bicho, ironclad: boolean)
	self.data.ironclad = ironclad
	self.sprite = if ironclad then Bastion.IRONCLAD else nil
end

local function add_part(self: Bicho, type: string, pos: vector): Bicho
	local part = game.spawn(type, { pos = pos })
	table.insert(self.data.parts, part)
	return part
end

local function shed(self: Bicho)
	for _, part in self.data.parts do
		if part.alive then
			part:destroy(true)
		end
	end
	self.data.parts = {}
end

function Bastion.volley(self: Bicho)
	Gunnery.fire(self, VOLLEY_BALLS, VOLLEY_SPREAD, VOLLEY_SPEED)
	self:after(VOLLEY_SECONDS, "volley")
end

function Bastion.raise_plate(self: Bicho)
	add_part(self, "base:bastion_plate", self.pos)
end

function Bastion.bare(self: Bicho)
	clad(self, false)
end

-- Every orbit starts at the same angle, so the shields go up one after another.
function Bastion.stand(self: Bicho)
	for _, seconds in PLATE_SECONDS do
		self:after(seconds, "raise_plate")
	end
	self:after(PLATE_SECONDS[#PLATE_SECONDS], "bare")
	Bastion.volley(self)
end

function Bastion.ring(self: Bicho)
	Gunnery.fire(self, RING_BALLS, 360 / RING_BALLS, RING_SPEED)
	self:after(RING_SECONDS, "ring")
end

function Bastion.mend_shell(self: Bicho)
	shed(self)
	for _, place in SHELL do
		for _, offset in { place * SHELL_STEP, vec(place.y, place.x) * SHELL_STEP } do
			add_part(self, "base:bastion_brick", self.pos + offset):attach(self, offset)
		end
	end
	self:after(SHELL_SECONDS, "mend_shell")
end

function Bastion.roam(self: Bicho)
	clad(self, false)
	self.vel = game.heading(90 * game.random(4) + 35) * ROAM_SPEED
	Bastion.mend_shell(self)
	Bastion.ring(self)
end

function Bastion.wind_up(self: Bicho)
	clad(self, true)
	local way = Gunnery.aim(self)
	local wall = game.raycast(self.pos, self.pos + way * vector.magnitude(game.size))
	for distance = MARK_STEP, vector.magnitude(wall - self.pos), MARK_STEP do
		add_part(self, "base:charge_mark", self.pos + way * distance).angle = game.angle(way)
	end
	self:after(WIND_UP_SECONDS, "charge", way * CHARGE_SPEED)
end

function Bastion.charge(self: Bicho, vel: vector)
	self.vel, self.data.charging = vel, true
end

function Bastion.on_wall(self: Bicho)
	for _, brick in game.near(self.pos, self.size.x, "breakable") do
		(brick :: Bicho):destroy()
	end
	if self.data.charging then
		shed(self)
		self.vel, self.sprite = vector.zero, DAZED
		self.data.charging, self.data.ironclad = false, false
		game.effect("base:keg_blast", self)
		Gunnery.fire(self, RING_BALLS, 360 / RING_BALLS, RING_SPEED)
		self:after(DAZED_SECONDS, "wind_up")
	end
end

local function begin_phase(self: Bicho, phase: number)
	for _, timer in { "raise_plate", "bare", "volley", "ring", "mend_shell", table.unpack(PHASES) } do
		self:cancel(timer)
	end
	shed(self)
	clad(self, true)
	self.vel, self.data.phase = vector.zero, phase
	self:after(PAUSE_SECONDS, PHASES[phase])
end

function Bastion.on_spawn(self: Bicho)
	self.data.parts = {}
	begin_phase(self, 1)
end

function Bastion.on_tick(self: Bicho)
	local phase = self.data.phase
	if self.health <= self.max_health * (1 - phase / #PHASES) then
		game.effect("base:keg_blast", self)
		begin_phase(self, phase + 1)
	end
	if self.health ~= self.data.shown then
		self.data.shown = self.health
		local advice, bar = ADVICE[self.data.phase], self.health / self.max_health
		game.hud("boss", { at = "top", text = "The Bastion", detail = advice, bar = bar, color = "#ff4a6c" })
	end
end

function Bastion.on_destroy(self: Bicho, by: Player?)
	shed(self)
	game.hud("boss", nil)
	Gunnery.on_destroy(self, by)
end

return Bastion
