--!strict
-- A mirror that makes a quarter turn after each shot that it bends.
local Swivel = { on_spawn = require("base:mirror_pane").on_spawn }

local QUARTER, TURN_SECONDS = 90, 0.2

function Swivel.on_hit(self: Bicho, _shot: Shot)
	-- Friends who fire together turn it once.
	if self.spin == 0 then
		self:after(TURN_SECONDS, "lock", self.angle + QUARTER)
		self.spin = QUARTER / TURN_SECONDS
		game.effect("base:mirror_turn", self)
	end
end

function Swivel.lock(self: Bicho, angle: number)
	self.spin = 0
	self.angle = math.round(angle / QUARTER) * QUARTER
end

return Swivel
