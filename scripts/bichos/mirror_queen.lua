--!strict
-- The queen of mirrors. Each third of her health has its own defence and its own volley.
local Bolt = require("base:mirror_bolt")
local Guard = require("base:mirror_guard")
local Mind = require("base:mind")

local Queen = { on_touch = require("base:skull").on_touch, expire = Mind.expire }

-- In px/s: her flight to the middle, and among her reflections.
local ENTRY_SPEED, FLIGHT = 240, vec(96, 62)
-- The shards share out the period of their orbit, in seconds.
local SHARDS, SHARD_PERIOD = 6, 7
-- In px from her, and in degrees a second.
local SWIVEL_DISTANCE, MIRROR_TURN = 150, 540
-- What multiplies her place about the middle, and her velocity, to give each reflection's.
local FLIPS = { vec(-1, 1), vec(1, -1), vec(-1, -1) }
-- No shot harms her for this long after a hit, or after a defence breaks.
local FLINCH_SECONDS, CHANGE_SECONDS = 0.9, 2
-- In px. A reflection holds its fire at a player this near, who would have no time to dodge.
local POINT_BLANK = 260

type Phase = { begin: (self: Bicho) -> (), bolts: number, spread: number, speed: number, seconds: number }

local function summon(self: Bicho, kind: string, fields: SpawnFields): Bicho
	local servant = game.spawn(kind, fields)
	table.insert(self.data.servants, servant)
	game.effect("base:appear", servant)
	return servant
end

local function dismiss(self: Bicho)
	self:cancel("add_shard")
	Guard.drop(self)
	for _, servant in self.data.servants do
		if servant.alive then
			servant:destroy()
		end
	end
	self.data.servants = {}
end

local function circle_shards(self: Bicho)
	for index = 0, SHARDS - 1 do
		self:after(index * SHARD_PERIOD / SHARDS, "add_shard")
	end
end

local function raise_mirror(self: Bicho)
	Guard.raise(self)
	for side = 0, 3 do
		local pos = self.pos + game.heading(side * 90) * SWIVEL_DISTANCE
		summon(self, "base:mirror_swivel", { pos = pos, props = { slash = side % 2 == 0 } })
	end
end

local function split(self: Bicho)
	self.vel = FLIGHT
	for _, flip in FLIPS do
		summon(self, "base:mirror_image", { pos = self.pos, vel = FLIGHT * flip })
	end
end

local PHASES: { Phase } = {
	{ begin = circle_shards, bolts = 3, spread = 30, speed = 210, seconds = 3 },
	{ begin = raise_mirror, bolts = 6, spread = 60, speed = 200, seconds = 3.4 },
	{ begin = split, bolts = 1, spread = 0, speed = 200, seconds = 3.6 },
}

-- She and her reflections.
local function casters(self: Bicho): { Bicho }
	local found = { self }
	for _, servant in self.data.servants do
		if servant.alive and servant:is("base:mirror_image") then
			table.insert(found, servant)
		end
	end
	return found
end

local function harden(self: Bicho, seconds: number)
	self.data.hardened, self.aura = true, "#ffffff"
	self:cancel("soften")
	self:after(seconds, "soften")
end

-- She takes the place of a reflection, and it takes hers.
local function swap(self: Bicho)
	local all = casters(self)
	if #all > 1 then
		local image = all[game.random(2, #all)]
		self.pos, self.vel, image.pos, image.vel = image.pos, image.vel, self.pos, self.vel
		game.effect("base:appear", self)
	end
end

function Queen.on_spawn(self: Bicho)
	self.data.servants, self.data.phase = {}, 1
	self:set_motion(`Seek(speed: {ENTRY_SPEED})`)
	self.target = game.size / 2
	self.data.entering = true
	harden(self, CHANGE_SECONDS)
end

function Queen.on_tick(self: Bicho)
	if self.data.entering and vector.magnitude(self.pos - game.size / 2) <= ENTRY_SPEED / 60 then
		self.data.entering = false
		self:set_motion("Bounce")
		self.pos, self.vel = game.size / 2, vector.zero
		Queen.begin_phase(self)
	end
	Guard.follow(self, MIRROR_TURN)
	if self.health ~= self.data.shown then
		self.data.shown = self.health
		local bar = self.health / self.max_health
		game.hud("boss", { at = "top", text = "The queen of mirrors", bar = bar, color = "#9fe8ff" })
	end
end

function Queen.begin_phase(self: Bicho)
	PHASES[self.data.phase].begin(self)
	self:after(CHANGE_SECONDS / 2, "warn")
end

function Queen.add_shard(self: Bicho)
	summon(self, "base:mirror_shard", { pos = self.pos })
end

function Queen.soften(self: Bicho)
	self.data.hardened, self.aura = false, nil
end

function Queen.warn(self: Bicho)
	for _, caster in casters(self) do
		game.effect("base:mirror_charge", caster)
	end
	self:after(Bolt.WARNING_SECONDS, "volley")
	self:after(PHASES[self.data.phase].seconds, "warn")
end

function Queen.volley(self: Bicho)
	local phase = PHASES[self.data.phase]
	for _, caster in casters(self) do
		local player = game.nearest(caster.pos, "player")
		local aim = if player then game.angle(player.pos - caster.pos) else 90
		if caster ~= self and player and vector.magnitude(player.pos - caster.pos) < POINT_BLANK then
			continue
		end
		for index = 0, phase.bolts - 1 do
			Bolt.fire(caster, aim + (index - phase.bolts // 2) * phase.spread, phase.speed)
		end
	end
end

function Queen.on_damage(self: Bicho, damage: Damage): boolean
	if self.data.hardened then
		return false
	end
	self.data.wounded = damage.amount > 0
	return Mind.on_damage(self, damage)
end

function Queen.on_hit(self: Bicho, shot: Shot)
	if not self.data.wounded then
		return
	end
	self.data.wounded = false
	Mind.on_hit(self, shot)
	if not self.alive then
		return
	end
	local phase = math.min(#PHASES, 1 + (self.max_health - self.health) * #PHASES // self.max_health)
	if phase > self.data.phase then
		self.data.phase = phase
		dismiss(self)
		for _, timer in { "warn", "volley", "begin_phase" } do
			self:cancel(timer)
		end
		game.effect("base:mirror_shatter", self)
		harden(self, CHANGE_SECONDS)
		self:after(CHANGE_SECONDS / 2, "begin_phase")
	else
		harden(self, FLINCH_SECONDS)
		swap(self)
	end
end

function Queen.on_destroy(self: Bicho)
	dismiss(self)
	game.hud("boss", nil)
end

return Queen
