--!strict
-- Jumps away when hit, until it has no jumps left.
local Jumper = {}

function Jumper.on_spawn(self: Bicho)
	self.data.jumps = self.props.jumps
end

function Jumper.on_hit(self: Bicho, _shot: Shot)
	if self.data.jumps > 0 then
		self.data.jumps -= 1
		self.pos = game.random_place(self.size.x)
		game.effect("appear", self)
	else
		self:destroy()
	end
end

return Jumper
