--!strict
-- Prey on a path that repeats. Bounces and orbits drift by a few px a round, which in time would undo a puzzle, so
-- with a prop `cycle` it is put back as it began after every that many seconds.
local Recurring = { on_hit = require("base:prey").on_hit }

function Recurring.on_spawn(self: Bicho)
	if self.props.cycle then
		self.data.pos, self.data.vel = self.pos, self.vel
		self:after(self.props.cycle, "recur")
	end
end

function Recurring.recur(self: Bicho)
	self.pos, self.vel = self.data.pos, self.data.vel
	self:after(self.props.cycle, "recur")
end

return Recurring
