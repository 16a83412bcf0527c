--!strict
-- A mirror that a bicho holds between itself and the nearest player.
local Guard = {}

-- In px: how far the mirror is from its bearer's edge, and how far it may drift from there.
local GAP, SLACK = 12, 0.5
-- It turns in steps this many ticks apart, which keeps the traffic low.
local STEP_TICKS = 3

-- The mirror flies beside its bearer and is not attached, so that forecasts carry it along.
local function carry(bearer: Bicho, shield: Bicho)
	local pos = bearer.pos + game.heading(shield.angle) * (bearer.size.x / 2 + GAP)
	if shield.vel ~= bearer.vel or vector.magnitude(shield.pos - pos) > SLACK then
		shield.pos, shield.vel = pos, bearer.vel
	end
end

-- The side of the bearer that the nearest player is on, in degrees: right, down, left or up.
local function threatened_side(bearer: Bicho): number?
	local player = game.nearest(bearer.pos, "player")
	return if player then math.round(game.angle(player.pos - bearer.pos) / 90) * 90 else nil
end

-- The shorter turn from one angle to another, in degrees.
function Guard.swing(from: number, to: number): number
	return (to - from + 180) % 360 - 180
end

function Guard.raise(bearer: Bicho)
	local shield = game.spawn("base:mirror_shield", { pos = bearer.pos })
	shield.size = bearer.size + vec(2, 2) * GAP
	bearer.data.shield = shield
	shield.angle = threatened_side(bearer) or 90
	carry(bearer, shield)
end

-- Call it on every tick. The mirror goes round at `turn` degrees a second.
function Guard.follow(bearer: Bicho, turn: number)
	local shield: Bicho? = bearer.data.shield
	if not shield or not shield.alive then
		return
	end
	local side: number? = if game.tick % STEP_TICKS == 0 then threatened_side(bearer) else nil
	if side and side % 360 ~= shield.angle then
		local gap, most = Guard.swing(shield.angle, side), turn * STEP_TICKS / 60
		shield.angle = if math.abs(gap) <= most then side else shield.angle + math.sign(gap) * most
	end
	carry(bearer, shield)
end

function Guard.drop(bearer: Bicho)
	local shield: Bicho? = bearer.data.shield
	if shield and shield.alive then
		shield:destroy(true)
	end
	bearer.data.shield = nil
end

return Guard
