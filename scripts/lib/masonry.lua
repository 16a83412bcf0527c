--!strict
-- Finds tiles, and puts up solid ones without burying anybody.
local Masonry = {}

-- How far a body may be moved out of a new wall, and in what steps, in px.
local SHOVE, SHOVE_STEP = 160, 4
local WAYS = { vec(0, 1), vec(0, -1), vec(1, 0), vec(-1, 0), vec(1, 1), vec(-1, 1), vec(1, -1), vec(-1, -1) }

-- The centres of all the tiles of a type, whose id has its prefix.
function Masonry.find(tile: string): { vector }
	local found, side = {}, game.tile_size
	if side > 0 then
		for y = side / 2, game.size.y, side do
			for x = side / 2, game.size.x, side do
				if game.tile(vec(x, y)) == tile then
					table.insert(found, vec(x, y))
				end
			end
		end
	end
	return found
end

local function shove(body: Entity)
	for distance = 0, SHOVE, SHOVE_STEP do
		for _, way in WAYS do
			if game.is_free(body.pos + way * distance, body.size.x) then
				body.pos += way * distance
				return
			end
		end
	end
end

-- Sets the tiles at these places, and moves whoever stood there to the nearest free ground.
function Masonry.build(places: { vector }, tile: string)
	for _, place in places do
		game.set_tiles(place, tile)
	end
	for _, place in places do
		for _, body in game.near(place, game.tile_size) do
			if not body:is("device") and not game.is_free(body.pos, body.size.x) then
				shove(body)
			end
		end
	end
end

return Masonry
