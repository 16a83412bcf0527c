--!strict
-- A bumper gives the ball more speed than it came with.
local Bumper = {}

local KICK = 200 -- In px/s.

function Bumper.on_touch(bumper: Bicho, other: Entity)
	if other:is("ball") then
		other:impulse(game.heading(game.angle(other.pos - bumper.pos)) * KICK)
		game.effect("bump", bumper)
	end
end

return Bumper
