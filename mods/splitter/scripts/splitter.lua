--!strict
-- Breaks into reds when hit.
local Splitter = {}

function Splitter.on_hit(self: Bicho, _shot: Shot)
	for _ = 1, self.props.pieces do
		game.spawn("base:red", { pos = self.pos, vel = game.random_heading() * 120 })
	end
	self:destroy()
end

return Splitter
