--!strict
-- The last boss: its health, its change from form to form, and its end. `eclipse_forms` has what each form does.
local Forms = require("base:eclipse_forms")
local Prey = require("base:prey")
local Skull = require("base:skull")

local Eclipse = {}

-- In ticks: how long it is harmless and unhurt in a new form, and how close together the seals must be hit.
local CHANGE_TICKS, VOLLEY_TICKS = 120, 18
-- In seconds: from the ring that warns of a strike to the strike.
local WARNING = 0.7
-- In px/s.
local SUNRISE = vec(0, -70)

local function form(self: Bicho): any
	return Forms[self.data.form]
end

local function is_changing(self: Bicho): boolean
	return game.tick < self.data.began + CHANGE_TICKS
end

local function show(self: Bicho)
	local now = form(self)
	local bar = self.health / self.max_health
	game.hud("boss", { at = "top", text = now.title, detail = now.advice, bar = bar, color = now.color })
end

local function drop_parts(self: Bicho)
	for _, part in self.data.parts do
		if part.alive then
			part:destroy(not part.shootable)
		end
	end
	self.data.parts, self.data.satellites = {}, {}
end

local function take_form(self: Bicho, number: number)
	drop_parts(self)
	self.data.form, self.data.began, self.data.strikes = number, game.tick, 0
	self:cancel("warn")
	self:cancel("strike")
	self:after(CHANGE_TICKS / 60, "warn")
	game.effect("base:eclipse_roar", self)
	form(self).begin(self)
	show(self)
end

function Eclipse.on_spawn(self: Bicho)
	self.data.parts = {}
	take_form(self, 1)
end

function Eclipse.on_tick(self: Bicho)
	form(self).move(self, (game.tick - self.data.began) / 60)
	self.aura = if is_changing(self) then "#ffffff" else nil
end

function Eclipse.warn(self: Bicho)
	local now = form(self)
	self.light = math.max(self.light, self.size.x)
	game.effect("base:eclipse_gasp", self, now.color)
	self:after(WARNING, "strike")
	self:after(now.strike_seconds, "warn")
end

function Eclipse.strike(self: Bicho)
	self.data.strikes += 1
	form(self).strike(self, self.data.strikes)
end

-- The last point of health belongs to the seals, and the other forms share the rest.
function Eclipse.on_damage(self: Bicho, damage: Damage): boolean
	damage.amount = math.min(damage.amount, self.health - 1)
	return damage.amount > 0 and not is_changing(self)
end

function Eclipse.on_hit(self: Bicho)
	if is_changing(self) then
		return
	end
	game.effect("base:hurt", self)
	local lost = (self.max_health - self.health) / (self.max_health - 1)
	if lost * (#Forms - 1) >= self.data.form - 1e-6 and self.data.form < #Forms then
		take_form(self, self.data.form + 1)
		game.emit("eclipse_waned")
	else
		show(self)
	end
end

function Eclipse.on_touch(self: Bicho, other: Entity)
	if self.shootable and not is_changing(self) and game.tick >= (self.data.harmless_until or 0) then
		Skull.on_touch(self, other)
	end
end

function Eclipse.seal_hit(self: Bicho, seal: Bicho, shot: Shot)
	seal.data.hit_at = game.tick
	game.effect("base:tell", seal)
	for _, other in self.data.satellites do
		if game.tick - (other.body.data.hit_at or -math.huge) > VOLLEY_TICKS then
			return
		end
	end
	local sky = game.spawn("base:dawn_sky", { pos = game.size / 2 })
	sky.size, sky.clip = game.size, "rise"
	game.spawn("base:dawn", { pos = self.pos, vel = SUNRISE })
	Prey.on_hit(self, shot)
end

function Eclipse.on_destroy(self: Bicho)
	drop_parts(self)
	game.hud("boss", nil)
end

return Eclipse
