--!strict
-- Lays a brick on each tile of brickwork, so that shots can break it, and rebuilds it after `seconds` if that is set.
local Masonry = require("base:masonry")

local Mason = {}

local BRICKWORK = "base:brickwork"
local OVERLAP = 0.5

local function lay(place: vector): Bicho
	local brick = game.spawn("base:brick", { pos = place })
	-- Bricks overlap a little, or a beam could slip along a seam.
	brick.size = vec(1, 1) * (game.tile_size + OVERLAP)
	return brick
end

function Mason.on_spawn(_self: Bicho)
	for _, place in Masonry.find(BRICKWORK) do
		lay(place)
	end
end

function Mason.broken(self: Bicho, place: vector)
	if self.props.seconds > 0 then
		self:after(self.props.seconds, "rebuild", place)
	end
end

function Mason.rebuild(_self: Bicho, place: vector)
	Masonry.build({ place }, BRICKWORK)
	game.effect("base:appear", lay(place))
end

return Mason
