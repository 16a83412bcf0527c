--!strict
-- Prey that fires bolts, each after a warning.
local Bolt = require("base:mirror_bolt")

local Lamp = { on_hit = require("base:prey").on_hit }

function Lamp.on_spawn(self: Bicho)
	self.angle = self.props.heading
	self:after(self.props.seconds * (0.5 + game.random() / 2), "warn")
end

function Lamp.warn(self: Bicho)
	local player = self.props.aims and game.nearest(self.pos, "player")
	if player then
		self.angle = game.angle(player.pos - self.pos)
	end
	game.effect("base:mirror_charge", self)
	self:after(Bolt.WARNING_SECONDS, "fire")
	self:after(self.props.seconds, "warn")
end

function Lamp.fire(self: Bicho)
	Bolt.fire(self, self.angle, self.props.bolt_speed)
end

return Lamp
