--!strict
-- Breaks at a shot, and takes the tile under it along.
local Brick = {}

function Brick.on_hit(self: Bicho)
	self:destroy()
end

function Brick.on_destroy(self: Bicho)
	game.set_tiles(self.pos, nil, nil, "breakable")
	for _, mason in game.bichos("base:mason") do
		mason:send("broken", self.pos)
	end
end

return Brick
