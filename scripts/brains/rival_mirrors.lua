--!strict
-- Where the PvP brain supposes that an enemy's beams would come out of the mirrors in the walls.
local Legs = require("base:legs")
local Masonry = require("base:masonry")
local Optics = require("base:mirror_optics")

local Mirrors = {}

-- A beam that leaves a mirror at `pos`, heading `way`.
export type Echo = { pos: vector, way: vector }

local TILES = { "base:mirror_slash", "base:mirror_backslash" }
local ARMS = { vec(1, 0), vec(-1, 0), vec(0, 1), vec(0, -1) }
local MOST_BENDS = 3

local function mirrors(bot: Bot): { vector }
	if not bot.data.mirrors then
		local found: { vector } = {}
		for _, tile in TILES do
			local places = Masonry.find(tile)
			table.move(places, 1, #places, #found + 1, found)
		end
		bot.data.mirrors = found
	end
	return bot.data.mirrors
end

-- Adds the echoes of a beam that may be as much as `slack` px to either side.
local function follow(all: { vector }, from: vector, way: vector, slack: number, bends: number, echoes: { Echo })
	local side = game.tile_size
	for _, mirror in all do
		local along = vector.dot(mirror - from, way)
		if along > 0 and vector.magnitude(mirror - from - way * along) < slack + side / 2 then
			local lean = Optics.tile_lean(mirror)
			if lean and Legs.is_clear(mirror - way * along, mirror - way * side * 0.6) then
				local bent = vector.floor(Optics.reflect(way, lean) + vec(0.5, 0.5))
				local echo = { pos = mirror + bent * side * 0.6, way = bent }
				table.insert(echoes, echo)
				if bends < MOST_BENDS then
					follow(all, echo.pos, bent, 0, bends + 1, echoes)
				end
			end
		end
	end
end

-- The echoes of a cross from anywhere within `slack` px of `pos`.
function Mirrors.echoes(bot: Bot, pos: vector, slack: number): { Echo }
	local echoes: { Echo } = {}
	for _, arm in ARMS do
		follow(mirrors(bot), pos, arm, slack, 1, echoes)
	end
	return echoes
end

return Mirrors
