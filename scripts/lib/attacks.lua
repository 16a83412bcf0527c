--!strict
-- The ways in which a bicho strikes. Each has a warning, which shows just where the blow will fall.
local Mind = require("base:mind")

local Attacks = {}

local SIGHT_LINE = "#ff5470a0"
-- In px.
local LANCE_WIDTH, SHORTEST_LINE = 22, 60
local FAN_DEGREES = 26
-- The warning stays under the lance for as long as that lasts.
local LANCE_SECONDS = 0.25

-- Marks a spot and draws a line to it, until `Attacks.release`. With a `count`, it fans that many marks about the spot.
function Attacks.aim(self: Bicho, spot: vector, count: number?)
	local range = math.max(SHORTEST_LINE, vector.magnitude(spot - self.pos))
	local spread = FAN_DEGREES * ((count or 1) - 1) / 2
	local ways = {}
	for turn = -spread, spread, FAN_DEGREES do
		local degrees = game.angle(spot - self.pos) + turn
		local way = game.heading(degrees)
		local mark = Mind.own(self, "base:aim_mark", (game.raycast(self.pos, self.pos + way * range)))
		mark.angle = degrees
		mark:line_to(self, SIGHT_LINE, 2)
		table.insert(ways, way)
	end
	self.data.ways, self.clip = ways, "warn"
	game.sound("base:take_aim", self.pos)
end

-- Removes the marks, and returns the directions to them.
function Attacks.release(self: Bicho): { vector }
	Mind.shed(self, "base:aim_mark")
	return self.data.ways
end

-- Spits a drop at each mark.
function Attacks.spit(self: Bicho, speed: number)
	for _, way in Attacks.release(self) do
		game.spawn("base:venom", { pos = self.pos, vel = way * speed })
	end
	game.sound("base:spit", self.pos)
end

-- Leaps at the mark.
function Attacks.pounce(self: Bicho, speed: number)
	self.vel = Attacks.release(self)[1] * speed
	game.effect("base:leap", self)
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
	lay_cross(self, "base:lance")
	game.effect("base:lance_flash", self)
	self:after(LANCE_SECONDS, "end_lance")
end

-- A script that uses `lance` lends this timer its name.
function Attacks.end_lance(self: Bicho)
	Mind.shed(self, "base:lance_warning")
	Mind.shed(self, "base:lance")
end

return Attacks
