--!strict
-- Starts like a shell, then lights its motor and turns toward the nearest rival.
local Aim = require("scorch:aim")

-- It flies straight between corrections, so that each costs the network one message.
local STEER_SECONDS = 0.15

local Seeker = {}

function Seeker.launch(self: Bicho)
	self:after(self.props.wakes_after, "wake")
end

function Seeker.wake(self: Bicho)
	self:set_motion("Bounce")
	Seeker.steer(self)
end

function Seeker.steer(self: Bicho)
	local heading = game.angle(self.vel)
	local rival = Aim.nearest_rival(self.pos, self.owner)
	if rival then
		local most = self.props.turn * STEER_SECONDS
		heading += math.clamp(Aim.turn(heading, game.angle(rival.pos - self.pos)), -most, most)
	end
	self.vel = game.heading(heading) * self.props.speed
	self:after(STEER_SECONDS, "steer")
end

return Seeker
