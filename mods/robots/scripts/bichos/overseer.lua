--!strict
-- The master of a world. It waits to be attacked, and meets each challenger with a whole hull.
local Robot = require("robots:robot")

local Overseer = {}

function Overseer.on_spawn(self: Bicho)
	Robot.build(self, self.props.rank)
	self.data.post = self.pos
end

function Overseer.on_tick(self: Bicho)
	self.shootable = Robot.exposed(self)
end

function Overseer.battle_ended(self: Bicho)
	if self.health > 0 then
		Robot.refit(self)
		self.pos = self.data.post
	end
end

return Overseer
