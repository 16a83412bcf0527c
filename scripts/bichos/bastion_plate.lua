--!strict
-- Rings when it is hit, to say that the shot was wasted.
local Plate = {}

function Plate.on_hit(self: Bicho)
	game.effect("base:iron_clang", self)
end

return Plate
