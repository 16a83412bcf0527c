--!strict
-- Flies on through the ground and leaves a tunnel. It goes off near a rival, or on bedrock.
local BORE = 20

local Driller = {}

function Driller.on_tick(self: Bicho)
	local tile = game.tile(self.pos)
	if tile == "scorch:bedrock" then
		self:send("detonate")
		return
	elseif tile then
		game.set_tiles(self.pos, nil, BORE, "ground")
	end
	self:send("sense", self.props.senses)
end

return Driller
