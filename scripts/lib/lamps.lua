--!strict
-- Light that shots make, and what it falls on.
local Optics = require("base:mirror_optics")

local Lamps = {}

-- In px: the gap between the flares along a beam, and the reach of the brightest lamp.
local FLARE_GAP, FARTHEST = 108, 400
-- In px: the steps in which it follows a beam, which divide the gap, and how far.
local STEP, LONGEST_BEAM = 18, 2600
local ARMS = { vec(1, 0), vec(-1, 0), vec(0, 1), vec(0, -1) }
-- A lamp that is dimmer than this only shows itself.
local GLIMMER = 60

-- A flare that is already near the place burns anew, which keeps their number within what the engine lights.
local function leave_flare(pos: vector)
	local old = game.near(pos, FLARE_GAP / 2, "base:flare")[1]
	local flare = if old then old :: Bicho else game.spawn("base:flare", { pos = pos })
	flare.pos = pos
	flare:send("kindle")
end

local function light_beam(from: vector, way: vector)
	local pos, step = from, way * STEP
	for travelled = STEP, LONGEST_BEAM, STEP do
		local corner: vector?, bent: vector? = Optics.bend(pos, step, 1)
		pos, step = corner or pos + step, bent or step
		if pos ~= vector.clamp(pos, vector.zero, game.size) or Optics.stops(pos) then
			return
		elseif travelled % FLARE_GAP == 0 and game.is_free(pos, 1) then
			leave_flare(pos)
		end
	end
end

-- Leaves flares along the cross through a point, round mirrors and as far as the first walls.
function Lamps.light_cross(centre: vector)
	leave_flare(centre)
	for _, arm in ARMS do
		light_beam(centre, arm)
	end
end

function Lamps.is_burning(lamp: Entity): boolean
	return lamp.light > GLIMMER
end

-- Whether a flare or a lantern shines on a point. A player's own lamp is too weak to count.
function Lamps.is_lit(pos: vector): boolean
	for _, lamp in game.near(pos, FARTHEST, "lamp") do
		if Lamps.is_burning(lamp) and vector.magnitude(lamp.pos - pos) < lamp.light then
			local _, blocked = game.raycast(lamp.pos, pos)
			if not blocked then
				return true
			end
		end
	end
	return false
end

return Lamps
