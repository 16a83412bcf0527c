--!strict
local Saw = {}

function Saw.on_touch(_: Bicho, other: Entity)
	if other.alive then
		(other :: Player):kill()
	end
end

return Saw
