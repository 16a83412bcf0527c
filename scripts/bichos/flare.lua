--!strict
-- Burns for a moment, dwindles and goes out.
local Flare = {}

local BRIGHT_SECONDS, STEP_SECONDS, STEP = 1.2, 0.1, 20

function Flare.on_spawn(self: Bicho)
	self.data.brightest = self.light
	Flare.kindle(self)
end

function Flare.kindle(self: Bicho)
	self.light = self.data.brightest
	self:cancel("dwindle")
	self:after(BRIGHT_SECONDS, "dwindle")
end

function Flare.dwindle(self: Bicho)
	if self.light <= STEP then
		self:destroy(true)
	else
		self.light -= STEP
		self:after(STEP_SECONDS, "dwindle")
	end
end

return Flare
