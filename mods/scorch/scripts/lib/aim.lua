--!strict
-- What guided shots and bots share: whom to go for, and which way to turn.
local Aim = {}

-- Every weapon fires at this speed, in px/s, so that there is one arc to learn.
Aim.SHOT_SPEED = 450

-- The player nearest to a point, other than `me`, and how far away they are.
function Aim.nearest_rival(pos: vector, me: Player?): (Entity?, number)
	local rival = game.nearest(pos, "player", me)
	return rival, if rival then vector.magnitude(rival.pos - pos) else math.huge
end

-- The shortest turn from one angle to another, from -180 to 180.
function Aim.turn(from: number, to: number): number
	return (to - from + 180) % 360 - 180
end

return Aim
