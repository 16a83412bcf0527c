--!strict
-- A shot lights it to its prop `radius`. After its prop `seconds` it gutters, and is left with its first glimmer.
local Lantern = {}

local STEP_SECONDS, STEP = 0.1, 16

function Lantern.on_spawn(self: Bicho)
	self.data.glimmer = self.light
end

function Lantern.on_hit(self: Bicho)
	self.light, self.clip = self.props.radius, "lit"
	game.effect("base:kindle", self)
	self:cancel("gutter")
	self:after(self.props.seconds, "gutter")
end

function Lantern.gutter(self: Bicho)
	self.light = math.max(self.data.glimmer, self.light - STEP)
	if self.light > self.data.glimmer then
		self:after(STEP_SECONDS, "gutter")
	else
		self.clip = nil
	end
end

return Lantern
