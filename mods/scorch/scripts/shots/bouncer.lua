--!strict
-- Bounces off the ground, and goes off when a rival is near.
local Bouncer = {}

function Bouncer.on_wall(self: Bicho)
	if vector.magnitude(self.vel) > 100 then
		game.sound("scorch:boing", self.pos)
	end
end

function Bouncer.on_tick(self: Bicho)
	self:send("sense", self.props.senses)
end

return Bouncer
