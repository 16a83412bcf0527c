--!strict
-- The ways in which a bicho strikes. Each has a warning, which shows just where the blow will fall.
local Mind = require("base:mind")

local Attacks = {}

local SIGHT_LINE = "#ff5470a0"
-- In px.
local LANCE_WIDTH = 22

-- Marks a spot and draws a line to it, until `Attacks.release`.
function Attacks.aim(self: Bicho, spot: vector)
	Mind.own(self, "base:aim_mark", spot):line_to(self, SIGHT_LINE, 2)
	self.data.aim = Mind.toward(self, spot)
	self.clip = "warn"
	game.sound("base:take_aim", self.pos)
end

-- Removes the mark, and returns the direction to it.
function Attacks.release(self: Bicho): vector
	Mind.shed(self, "base:aim_mark")
	return self.data.aim
end

-- Spits at the mark: `count` drops, `spread` degrees apart.
function Attacks.spit(self: Bicho, speed: number, count: number, spread: number)
	local first = game.angle(Attacks.release(self)) - spread * (count - 1) / 2
	for index = 0, count - 1 do
		game.spawn("base:venom", { pos = self.pos, vel = game.heading(first + spread * index) * speed })
	end
	game.sound("base:spit", self.pos)
end

-- Lays a bar of this type along its row and another along its column, each from wall to wall.
local function lay_cross(self: Bicho, type: string)
	for cell, axis in { vec(1, 0), vec(0, 1) } do
		local from = game.raycast(self.pos, self.pos - self.pos * axis)
		local to = game.raycast(self.pos, self.pos + (game.size - self.pos) * axis)
		local bar = Mind.own(self, type, (from + to) / 2)
		bar.size = vector.max(to - from, vec(LANCE_WIDTH, LANCE_WIDTH))
		bar.sprite = `{type}#{cell - 1}`
	end
end

function Attacks.warn_of_lance(self: Bicho)
	lay_cross(self, "base:lance_warning")
	self.clip = "warn"
	game.sound("base:lance_charge", self.pos)
end

function Attacks.lance(self: Bicho)
	Mind.shed(self, "base:lance_warning")
	lay_cross(self, "base:lance")
	game.effect("base:lance_flash", self)
end

return Attacks
