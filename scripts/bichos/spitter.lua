--!strict
-- Every `spit_seconds` it stops, marks where a player stands, and spits `drops` of venom at the mark.
local Attacks = require("base:attacks")
local Mind = require("base:mind")

local Spitter = { on_hit = require("base:prey").on_hit, on_destroy = Mind.on_destroy }

local AIM_SECONDS, LOOK_SECONDS = 0.8, 0.3
local VENOM_SPEED = 340

function Spitter.on_spawn(self: Bicho)
	-- A group does not spit all at once.
	self:after(self.props.spit_seconds * (0.3 + 0.7 * game.random()), "aim")
end

function Spitter.aim(self: Bicho)
	local quarry = Mind.quarry(self)
	if quarry and Mind.sees(self, quarry) then
		Mind.halt(self)
		Attacks.aim(self, quarry.pos, self.props.drops)
		self:after(AIM_SECONDS, "spit")
	else
		self:after(LOOK_SECONDS, "aim")
	end
end

function Spitter.spit(self: Bicho)
	Attacks.spit(self, VENOM_SPEED)
	Mind.carry_on(self)
	self:after(self.props.spit_seconds, "aim")
end

return Spitter
