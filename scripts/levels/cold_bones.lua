--!strict
-- The Bone King is warded while any skull flies, and raises more with each phase.
local Freeze = require("base:freeze")

local Level = {}

local SKULL, KING = "base:skull", "base:bone_king"
local TETHER_COLOR, TETHER_WIDTH = "#7fe3ff70", 3
local SKULL_SPEED = 120

function Level.on_tick(_level: Level)
	local king: Bicho?, warded = game.bichos(KING)[1], false
	for _, skull in game.bichos(SKULL) do
		local flying = not Freeze.is_frozen(skull)
		skull:line_to(if flying then king else nil, TETHER_COLOR, TETHER_WIDTH)
		warded = warded or flying
	end
	if king then
		king:send("ward", warded)
	end
end

function Level.king_enraged(_level: Level, king: Bicho, phase: number)
	for index = 1, phase do
		local vel = game.heading(20 + 360 * index / phase) * SKULL_SPEED
		game.effect("base:appear", game.spawn(SKULL, { pos = king.pos, vel = vel }))
	end
end

-- The skulls fall with their king.
function Level.on_destroy(_level: Level, bicho: Bicho, by: Player?)
	if by and bicho:is(KING) then
		for _, skull in game.bichos(SKULL) do
			skull:destroy()
		end
	end
end

return Level
