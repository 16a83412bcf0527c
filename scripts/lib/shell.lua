--!strict
-- Armour that only one of the two beams can pass: a plate on each of two opposite sides. The plates are bichos that
-- stop beams, so aiming guides, mirrors and `game.openings` all heed them.
local Mind = require("base:mind")

local Shell = {}

-- In px: a plate's thickness, and how far it juts past the body, so that a wide beam cannot graze by.
local THICKNESS, OVERHANG = 10, 8

-- Leaves it open to the "row" beam or to the "column" beam.
function Shell.wear(self: Bicho, open_to: string)
	Mind.shed(self, "base:shell_plate")
	local across = if open_to == "row" then vec(0, 1) else vec(1, 0)
	local along = vec(1, 1) - across
	for _, side in { -1, 1 } do
		local offset = across * side * (self.size.x + THICKNESS) / 2
		local plate = Mind.own(self, "base:shell_plate", self.pos + offset)
		plate.size = along * (self.size.x + 2 * OVERHANG) + across * THICKNESS
		plate.sprite = if open_to == "row" then "base:shell_plate#0" else "base:shell_plate#1"
		plate:attach(self, offset)
	end
	self.data.open_to = open_to
end

-- Makes the plates glow, as a sign that they are about to turn.
function Shell.warn(self: Bicho)
	for _, part in self.data.parts or {} do
		if part.alive and part:is("base:shell_plate") then
			part.tint = "#ffb02e"
		end
	end
end

function Shell.turn(self: Bicho)
	Shell.wear(self, if self.data.open_to == "row" then "column" else "row")
	game.sound("base:shell_turn", self.pos)
end

return Shell
