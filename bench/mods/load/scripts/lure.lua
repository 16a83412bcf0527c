--!strict
-- Moves a point round the arena's centre, for the bichos to chase.
local Lure = {}

function Lure.on_start(self: Level)
	local seekers = game.bichos("seek")
	self.data.lure = game.spawn("mote")
	for _, seeker in seekers do
		seeker.target = self.data.lure
	end
	Lure.on_tick(self)
end

function Lure.on_tick(self: Level)
	local point = game.size / 2 + game.heading(game.tick) * 300
	self.data.lure.pos, game.data.point = point, point
end

return Lure
