--!strict
-- A mirror that a bicho holds between itself and the nearest player.
local Guard = {}

-- In px: how far the mirror is from its bearer's edge.
local GAP = 12
-- It moves in steps this many ticks apart, which keeps the traffic low.
local STEP_TICKS = 3

local function place(bearer: Bicho, shield: Bicho, degrees: number)
	shield.angle = degrees
	shield:attach(bearer, game.heading(degrees) * (bearer.size.x / 2 + GAP))
end

-- The side of the bearer that the nearest player is on, in degrees: right, down, left or up.
local function threatened_side(bearer: Bicho): number?
	local player = game.nearest(bearer.pos, "player")
	return if player then math.round(game.angle(player.pos - bearer.pos) / 90) * 90 else nil
end

function Guard.raise(bearer: Bicho)
	local shield = game.spawn("base:mirror_shield", { pos = bearer.pos })
	shield.size = bearer.size + vec(2, 2) * GAP
	bearer.data.shield = shield
	place(bearer, shield, threatened_side(bearer) or 90)
end

-- Call it on every tick. The mirror goes round at `turn` degrees a second.
function Guard.follow(bearer: Bicho, turn: number)
	local shield = bearer.data.shield
	local side = game.tick % STEP_TICKS == 0 and shield and shield.alive and threatened_side(bearer)
	if not side then
		return
	end
	local gap, most = (side - shield.angle + 180) % 360 - 180, turn * STEP_TICKS / 60
	if math.abs(gap) > 0.01 then
		place(bearer, shield, if math.abs(gap) <= most then side else shield.angle + math.sign(gap) * most)
	end
end

function Guard.drop(bearer: Bicho)
	local shield = bearer.data.shield
	if shield and shield.alive then
		shield:destroy(true)
	end
	bearer.data.shield = nil
end

return Guard
