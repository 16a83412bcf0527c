--!strict
-- A hazard that survives shots. What it costs is up to the rules, in their `skull_shot` and `hazard_touched`.
local Skull = {}

function Skull.on_hit(self: Bicho, shot: Shot)
	game.emit("skull_shot", self, shot)
end

function Skull.on_touch(self: Bicho, other: Entity)
	if other:is("player") then
		game.emit("hazard_touched", self, other)
	end
end

return Skull
