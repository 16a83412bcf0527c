--!strict
-- Prey that hurts on touch, and keeps a mirror between itself and the nearest player.
local Guard = require("base:mirror_guard")

local Crab = {
	on_spawn = Guard.raise,
	on_hit = require("base:prey").on_hit,
	on_touch = require("base:skull").on_touch,
	on_destroy = Guard.drop,
}

function Crab.on_tick(self: Bicho)
	Guard.follow(self, self.props.turn)
end

return Crab
