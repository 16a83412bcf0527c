--!strict
-- Bounces off the ground, and goes off when a rival is near.
local Aim = require("scorch:aim")

local TRIGGER_RANGE = 44

local Bouncer = {}

function Bouncer.on_wall(self: Bicho)
	if vector.magnitude(self.vel) > 100 then
		game.sound("scorch:boing", self.pos)
	end
end

function Bouncer.on_tick(self: Bicho)
	local _, distance = Aim.nearest_rival(self.pos, self.owner)
	if distance < TRIGGER_RANGE then
		self:send("detonate")
	end
end

return Bouncer
