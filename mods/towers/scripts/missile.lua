--!strict
-- A pellet or a shell flies for show, and does its damage on a timer. So it needs no test for touches.
local Creep = require("creep")

local Missile = {}

function Missile.strike(pellet: Bicho, damage: number)
	Creep.hurt(pellet.data.creep, damage, false, pellet.owner)
	pellet:destroy(true)
end

function Missile.explode(shell: Bicho, damage: number, radius: number, most: number)
	game.effect("blast", shell.pos)
	local caught = game.near(shell.pos, radius, "walker")
	for index = 1, math.min(#caught, most) do
		Creep.hurt(caught[index], damage, false, shell.owner)
	end
	shell:destroy(true)
end

return Missile
