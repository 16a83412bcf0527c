--!strict
-- Creeps after the nearest player. Once near, it crouches, pounces at where they were, and has to rest.
local Attacks = require("base:attacks")
local Mind = require("base:mind")

local Stalker = {
	on_hit = require("base:prey").on_hit,
	on_touch = require("base:skull").on_touch,
	on_destroy = Mind.on_destroy,
}

-- In px and px/s.
local POUNCE_RANGE, POUNCE_SPEED = 230, 600
-- In seconds.
local WAKING, LOOK, CROUCH, POUNCE, REST = 1, 0.1, 0.52, 0.55, 0.8

function Stalker.on_spawn(self: Bicho)
	self.vel = vector.zero
	self:after(WAKING, "stalk")
end

function Stalker.stalk(self: Bicho)
	self.clip = nil
	self:set_motion(`Navigate(speed: {self.props.speed})`)
	self:after(LOOK, "look")
end

function Stalker.look(self: Bicho)
	local quarry = Mind.quarry(self)
	if quarry and vector.magnitude(quarry.pos - self.pos) < POUNCE_RANGE and Mind.sees(self, quarry) then
		self:set_motion("Bounce")
		self.vel = vector.zero
		Attacks.aim(self, quarry.pos)
		self:after(CROUCH, "pounce")
	else
		self:after(LOOK, "look")
	end
end

function Stalker.pounce(self: Bicho)
	Attacks.pounce(self, POUNCE_SPEED)
	self:after(POUNCE, "rest")
end

function Stalker.rest(self: Bicho)
	self.vel, self.clip = vector.zero, "rest"
	self:after(REST, "stalk")
end

return Stalker
