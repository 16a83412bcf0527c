--!strict
-- Opens in flight into a ring of bomblets.
local SPREAD_SPEED = 36

local Cluster = {}

function Cluster.launch(self: Bicho)
	self:after(self.props.opens_after, "open")
end

function Cluster.open(self: Bicho)
	for index = 1, self.props.pieces do
		local vel = self.vel + game.heading(360 * index / self.props.pieces) * SPREAD_SPEED
		game.spawn("scorch:bomblet", { pos = self.pos, vel = vel, owner = self.owner })
	end
	game.effect("scorch:boom_small", self.pos)
	self:destroy(true)
end

return Cluster
