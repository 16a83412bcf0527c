--!strict
-- Hides in the crowd, and gives itself away every few seconds.
local Traitor = { on_hit = require("base:prey").on_hit }

local function await_tell(self: Bicho)
	self:after(self.props.tell_seconds * (0.75 + game.random() / 2), "tell")
end

-- Takes the look, size and speed of the nearest ordinary bicho. Returns whether there was one.
function Traitor.blend_in(self: Bicho): boolean
	for _, other in game.near(self.pos, vector.magnitude(game.size), "bicho") do
		if not other:is(self.type) and not other:is("hazard") then
			local heading = if self.vel == vector.zero then game.random_heading() else vector.normalize(self.vel)
			self.appears_as = other.type
			self.size = other.size
			self.vel = heading * vector.magnitude(other.vel)
			return true
		end
	end
	return false
end

function Traitor.on_spawn(self: Bicho)
	if not Traitor.blend_in(self) then
		-- A script may spawn the crowd after it.
		self:after(0, "blend_in")
	end
	await_tell(self)
end

function Traitor.tell(self: Bicho)
	game.effect("base:tell", self)
	await_tell(self)
end

return Traitor
