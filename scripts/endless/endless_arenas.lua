--!strict
-- Rebuilds the walls between waves.
local Masonry = require("base:masonry")

local Arenas = {}

type Fixture = { bicho: string, at: { number } }
export type Arena = {
	title: string,
	legend: { [string]: string },
	rows: { string },
	-- Bichos that stand still and need not be shot, such as switches, kegs and the mason of brickwork.
	fixtures: { Fixture }?,
}

-- Removes every tile, and every bicho but the players' gadgets.
function Arenas.clear()
	for _, bicho in game.bichos() do
		if bicho.alive and not bicho:is("gadget") then
			bicho:destroy(not bicho:is("hazard"))
		end
	end
	game.set_tiles(game.size / 2, nil, game.size)
end

function Arenas.build(arena: Arena)
	for glyph, tile in arena.legend do
		local places = {}
		for y, row in arena.rows do
			for x = 1, #row do
				if string.sub(row, x, x) == glyph then
					table.insert(places, vec(x - 0.5, y - 0.5) * game.tile_size)
				end
			end
		end
		Masonry.build(places, tile)
	end
	for _, fixture in arena.fixtures or {} :: { Fixture } do
		game.spawn(fixture.bicho, { pos = vec(fixture.at[1], fixture.at[2]), vel = vector.zero })
	end
end

return Arenas
