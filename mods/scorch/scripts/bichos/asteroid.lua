--!strict
-- Splits in two when destroyed, and knocks back a ship that flies into it.
local PARTING_SPEED = 28
-- Enough to leave the pull of the heaviest.
local REBOUND_SPEED = 170

local Asteroid = {}

function Asteroid.on_touch(self: Bicho, ship: Entity)
	local out = game.heading(game.angle(ship.pos - self.pos))
	local leaving = vector.dot(ship.vel - self.vel, out)
	-- A touch lasts several ticks, and only the first is a blow.
	if leaving < REBOUND_SPEED / 2 then
		ship:impulse(out * (REBOUND_SPEED - leaving))
		ship:damage(self.props.damage, nil, self)
	end
end

function Asteroid.on_destroy(self: Bicho)
	if not self.props.piece then
		return
	end
	local across = game.random_heading()
	for _, side in { across, -across } do
		game.spawn(self.props.piece, { pos = self.pos + side * self.size.x / 4, vel = self.vel + side * PARTING_SPEED })
	end
end

return Asteroid
