--!strict
-- A shot lights it to its prop `radius`. After its prop `seconds` it gutters, and is left with its first glimmer.
-- Shots pass a burning lantern, so that it does not excuse a miss.
local Lantern = {}

local STEP_SECONDS, STEP = 0.1, 16

function Lantern.on_spawn(self: Bicho)
	self.data.glimmer = self.light
end

function Lantern.on_hit(self: Bicho)
	self.light, self.clip, self.shootable = self.props.radius, "lit", false
	game.effect("base:kindle", self)
	self:after(self.props.seconds, "gutter")
end

function Lantern.gutter(self: Bicho)
	self.light = math.max(self.data.glimmer, self.light - STEP)
	if self.light > self.data.glimmer then
		self:after(STEP_SECONDS, "gutter")
	else
		self.clip, self.shootable = nil, true
	end
end

return Lantern
