--!strict
-- A boss of three phases: he throws fans of bones, then rings too, and at last he charges. He emits `king_enraged`
-- with each new phase's number, and takes no harm while a script has sent him `ward`.
local King = { on_touch = require("base:skull").on_touch }

local BONE = "base:bone"
local WARD_COLOR, WIND_UP_COLOR = "#7fe3ff", "#ff7090"
-- Each phase's drift in px/s, its rest between attacks in seconds, and the attacks that it takes in turn.
local PHASES = {
	{ drift = 70, rest = 3.6, attacks = { "fan" } },
	{ drift = 95, rest = 3.2, attacks = { "ring", "fan" } },
	{ drift = 120, rest = 2.6, attacks = { "charge", "ring", "fan" } },
}
-- In seconds: the warning before an attack, a charge, and the ward that opens a phase.
local WIND_UP, CHARGE_SECONDS, ROAR_SECONDS = 0.7, 1, 1.5
-- In px/s.
local BONE_SPEED, CHARGE_SPEED = 150, 440
-- The degrees between the bones of a fan and of a ring, and the px between the dots that warn of a charge.
local FAN, RING, DOT_GAP = 30, 45, 40

local function show_ward(self: Bicho)
	self.aura = if self.data.warded or self.data.roaring then WARD_COLOR else nil
end

local function show_health(self: Bicho)
	local bar = self.health / self.max_health
	game.hud("bone_king", { at = "top", text = "The Bone King", bar = bar, color = WARD_COLOR, size = "small" })
end

local function toward_player(self: Bicho): vector
	local player = game.nearest(self.pos, "player")
	return if player and player.pos ~= self.pos then vector.normalize(player.pos - self.pos) else vec(0, 1)
end

local function throw(self: Bicho, from: number, to: number, step: number)
	local aim = game.angle(toward_player(self))
	for degrees = from, to, step do
		local heading = game.heading(aim + degrees)
		game.spawn(BONE, { pos = self.pos + heading * self.size.x / 3, vel = heading * BONE_SPEED })
	end
	game.sound("base:bone_rattle", self.pos)
end

function King.drift(self: Bicho)
	local phase = PHASES[self.data.phase]
	self.tint = nil
	self.vel = game.heading(45 + 90 * game.random(4)) * phase.drift
	self:after(phase.rest, "wind_up")
end

function King.wind_up(self: Bicho)
	local attacks = PHASES[self.data.phase].attacks
	local attack, heading = attacks[self.data.turn % #attacks + 1], toward_player(self)
	self.data.turn += 1
	self.vel, self.tint = vector.zero, WIND_UP_COLOR
	if attack == "charge" then
		for distance = self.size.x, CHARGE_SPEED * CHARGE_SECONDS, DOT_GAP do
			game.effect("base:hazard_warning", self.pos + heading * distance, WIND_UP_COLOR)
		end
	end
	self:after(WIND_UP, attack, heading)
end

function King.fan(self: Bicho)
	throw(self, -FAN, FAN, FAN)
	King.drift(self)
end

function King.ring(self: Bicho)
	throw(self, 0, 360 - RING, RING)
	King.drift(self)
end

function King.charge(self: Bicho, heading: vector)
	self.vel = heading * CHARGE_SPEED
	game.sound("base:bone_roar", self.pos)
	self:after(CHARGE_SECONDS, "drift")
end

function King.ward(self: Bicho, warded: boolean)
	self.data.warded = warded
	show_ward(self)
end

function King.end_roar(self: Bicho)
	self.data.roaring = false
	show_ward(self)
end

local function enrage(self: Bicho, phase: number)
	self.data.phase, self.data.turn, self.data.roaring = phase, 0, true
	self.sprite = `base:bone_king#{phase - 1}`
	show_ward(self)
	self:after(ROAR_SECONDS, "end_roar")
	game.effect("base:multi_burst", self.pos)
	game.sound("base:bone_roar", self.pos)
	game.emit("king_enraged", self, phase)
end

function King.on_spawn(self: Bicho)
	self.data.phase, self.data.turn = 1, 0
	self.sprite = "base:bone_king#0"
	show_health(self)
	King.drift(self)
end

-- Only `on_hit` harms him, so that the shot that fells him is known.
function King.on_damage(self: Bicho): boolean
	return self.aura == nil and self.data.shot ~= nil
end

function King.on_hit(self: Bicho, shot: Shot)
	game.effect(if self.aura then "base:freeze" else "base:hurt", self)
	self.data.shot = shot
	self:damage(1, shot.player)
	if self.alive then
		self.data.shot = nil
		show_health(self)
		local phase = #PHASES + 1 - math.ceil(self.health / self.max_health * #PHASES)
		if phase > self.data.phase then
			enrage(self, phase)
		end
	end
end

function King.on_destroy(self: Bicho)
	game.hud("bone_king", nil)
	for _, bone in game.bichos(BONE) do
		bone:destroy(true)
	end
	if self.data.shot then
		game.emit("bicho_shot", self, self.data.shot)
	end
end

return King
