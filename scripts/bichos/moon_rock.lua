--!strict
-- Hurts on touch. A shot breaks it into two of its prop `pieces`, which leap apart.
local Prey = require("base:prey")

local MoonRock = { on_touch = require("base:skull").on_touch }

-- In px/s.
local LEAP = vec(125, -190)

function MoonRock.on_hit(self: Bicho, shot: Shot)
	if self.props.pieces then
		for _, side in { -1, 1 } do
			game.spawn(self.props.pieces, { pos = self.pos, vel = LEAP * vec(side, 1) })
		end
	end
	Prey.on_hit(self, shot)
end

return MoonRock
