--!strict
-- When hit, it splits `into` two smaller bichos, which fly apart at `split_speed`.
local Prey = require("base:prey")

local Amoeba = { on_touch = require("base:skull").on_touch }

-- The halves leave at this angle to the beam, one on each side, and so stay level with each other.
local PARTING_DEGREES = 40

function Amoeba.on_hit(self: Bicho, shot: Shot)
	local away = math.round(game.angle(self.pos - shot.pos) / 90) * 90
	for _, side in { -1, 1 } do
		local vel = game.heading(away + side * PARTING_DEGREES) * self.props.split_speed
		game.spawn(self.props.into, { pos = self.pos, vel = vel })
	end
	Prey.on_hit(self, shot)
end

return Amoeba
