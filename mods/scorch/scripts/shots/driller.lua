--!strict
-- Flies on through the ground and leaves a tunnel. Only bedrock stops it.
local BORE = 20

local Driller = {}

function Driller.on_tick(self: Bicho)
	local tile = game.tile(self.pos)
	if tile == "scorch:bedrock" then
		self:send("detonate")
	elseif tile then
		game.set_tiles(self.pos, nil, BORE, "ground")
	end
end

return Driller
