--!strict
-- Where mirrors send what flies like light. It uses only what is on the screen, so brains may ask it too.
local Optics = {}

-- The lean of each mirror tile, in degrees.
local TILE_LEANS: { [string]: number } = { ["base:mirror_slash"] = -45, ["base:mirror_backslash"] = 45 }
local GLASS = "base:glass_pane"
-- In px: how far past a mirror a bent path begins, so that it does not meet the same one again.
local CLEARANCE = 0.25

-- Where a step crosses a mirror of this centre, lean and half length, and that lean.
local function crossing(from: vector, step: vector, centre: vector, lean: number, reach: number): (vector?, number)
	local normal = game.heading(lean + 90)
	local share = vector.dot(centre - from, normal) / vector.dot(step, normal)
	local point = from + step * share
	return if share > 0 and share <= 1 and vector.magnitude(point - centre) <= reach then point else nil, lean
end

-- The lean of the mirror tile at a point, if there is one.
function Optics.tile_lean(pos: vector): number?
	return TILE_LEANS[game.tile(pos) or ""]
end

-- A heading or a velocity, after a mirror of this lean.
function Optics.reflect(way: vector, lean: number): vector
	local normal = game.heading(lean + 90)
	return way - normal * 2 * vector.dot(way, normal)
end

local function tile_crossing(from: vector, step: vector, probe: vector): (vector?, number)
	local lean, side = Optics.tile_lean(probe), game.tile_size
	if not lean then
		return nil, 0
	end
	return crossing(from, step, (probe // side + vec(0.5, 0.5)) * side, lean, side * math.sqrt(0.5))
end

local function first_crossing(from: vector, step: vector): (vector?, number)
	for _, probe in { from, from + step } do
		local point, lean = tile_crossing(from, step, probe)
		if point then
			return point, lean
		end
	end
	for _, entity in game.near(from, vector.magnitude(step) + 1, "mirror") do
		local mirror = entity :: Bicho
		local is_level = mirror:is("base:mirror_spinner")
		local lean = mirror.angle + (if is_level then 0 else 45)
		local reach = mirror.size.x * (if is_level then 0.5 else math.sqrt(0.5))
		local point = crossing(from, step, mirror.pos, lean, reach)
		if point then
			return point, lean
		end
	end
	return nil, 0
end

-- If a flight meets a mirror within `seconds`, where it leaves that and how fast. It must cover less than a tile.
function Optics.bend(pos: vector, vel: vector, seconds: number): (vector?, vector?)
	local point, lean = first_crossing(pos, vel * seconds)
	if not point then
		return nil, nil
	end
	local bent = Optics.reflect(vel, lean)
	return point + vector.normalize(bent) * CLEARANCE, bent
end

-- Whether a point is in a tile that ends a flight.
function Optics.stops(pos: vector): boolean
	local tile = game.tile(pos)
	return tile ~= nil and tile ~= GLASS and not TILE_LEANS[tile] and not game.is_free(pos, 1)
end

return Optics
