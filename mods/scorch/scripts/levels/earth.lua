--!strict
-- Earth: new hills for every round.
local MEAN_HEIGHT = 700
-- Each wave is its length and its amplitude, in px.
local WAVES = { { 1100, 70 }, { 470, 42 }, { 190, 11 } }
local TURF, BEDROCK = 18, 24
local TANK = 28

local Earth = {}

-- Fills the rectangle from `left` to `right` and from `top` to the foot of the arena.
local function fill(tile: string, left: number, right: number, top: number, only: string?)
	game.set_tiles(vec(left + right, top + game.size.y) / 2, tile, vec(right - left, game.size.y - top), only)
end

function Earth.build()
	local phases = {}
	for index in WAVES do
		phases[index] = math.random()
	end
	local side = game.tile_size
	for left = 0, game.size.x - side, side do
		local top = MEAN_HEIGHT
		for index, wave in WAVES do
			top += math.sin((left / wave[1] + phases[index]) * 2 * math.pi) * wave[2]
		end
		top = math.round(top / side) * side
		fill("scorch:turf", left, left + side, top)
		fill("scorch:soil", left, left + side, top + TURF)
	end
	fill("scorch:clay", 0, game.size.x, 780, "scorch:soil")
	fill("scorch:slate", 0, game.size.x, 864, "scorch:clay")
	fill("scorch:bedrock", 0, game.size.x, game.size.y - BEDROCK)
end

-- A tank stands on the ground, and aims toward the middle.
function Earth.place()
	local above = vec(math.random(TANK, game.size.x - TANK), TANK)
	local pos, step = above, vec(0, game.tile_size)
	while game.is_free(pos + step, TANK) do
		pos += step
	end
	return { pos = pos, above = above, aim = if pos.x < game.size.x / 2 then 315 else 225 }
end

return Earth
