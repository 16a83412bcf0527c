--!strict
-- The towers of content/data/towers.ron.
local Specs = {}

-- The build bar, from the left.
Specs.BAR = { "wall", "bolt", "frost", "mortar", "coil", "rail" }

function Specs.get(id: string): Plain
	return game.read("towers")[id]
end

function Specs.of(tower: Bicho): Plain
	return Specs.get(tower.data.spec)
end

return Specs
