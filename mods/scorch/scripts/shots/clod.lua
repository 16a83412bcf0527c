--!strict
-- Makes a ball of ground. Whatever it buries keeps a pocket of air, and must shoot its way out.
local Clod = {}

function Clod.detonate(self: Bicho)
	local pos, radius = self.pos, self.props.radius
	game.set_tiles(pos, "scorch:dirt", radius, "empty")
	for _, buried in game.near(pos, radius + game.tile_size) do
		if buried:is("player") or buried:is("scorch:crate") then
			game.set_tiles(buried.pos, nil, buried.size.x, "scorch:dirt")
		end
	end
	self:destroy()
end

return Clod
