--!strict
-- A shot goes off when it meets the ground or a body, or when its fuse runs out. Other shots replace some of this.
local Aim = require("scorch:aim")
local Blast = require("scorch:blast")

-- It passes through its owner for this many ticks, to clear the gun.
local ARMING_TICKS = 30

local Shell = {}

function Shell.on_spawn(self: Bicho)
	self.data.armed_at = game.tick + ARMING_TICKS
	self:after(self.props.fuse * (game.props.fuse_share or 1), "detonate")
	self:send("launch")
end

function Shell.on_touch(self: Bicho, other: Entity)
	if other ~= self.owner or game.tick >= self.data.armed_at then
		self:send("detonate")
	end
end

function Shell.on_wall(self: Bicho)
	self:send("detonate")
end

-- A proximity fuse, for the shots that ask for it on each tick.
function Shell.sense(self: Bicho, range: number)
	local _, distance = Aim.nearest_rival(self.pos, self.owner)
	if distance < range then
		self:send("detonate")
	end
end

function Shell.detonate(self: Bicho)
	Blast.explode(self)
	self:destroy()
end

return Shell
