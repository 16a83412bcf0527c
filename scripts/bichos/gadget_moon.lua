--!strict
-- Circles its owner and strikes what it meets. After each strike it is dim and harmless for a while.
local Gadget = require("base:gadget")

local Moon = {}

local RADIUS, DEGREES_A_TICK = 64, 4
local REST_SECONDS = 3

function Moon.on_tick(self: Bicho)
	local owner = self.owner
	if owner and owner.alive then
		self:attach(owner, game.heading(self.props.phase + game.tick * DEGREES_A_TICK) * RADIUS)
	else
		self:destroy()
	end
end

function Moon.on_touch(self: Bicho, other: Entity)
	if not self.data.resting and Gadget.strike(self, other) then
		self.data.resting, self.tint = true, "#ffffff40"
		self:after(REST_SECONDS, "wake")
	end
end

function Moon.wake(self: Bicho)
	self.data.resting, self.tint = false, nil
end

return Moon
