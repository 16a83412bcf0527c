--!strict
-- A hazard that turns at mirrors as a beam does.
local Optics = require("base:mirror_optics")

local Bolt = { on_touch = require("base:skull").on_touch }

-- How long whatever fires one glows beforehand.
Bolt.WARNING_SECONDS = 0.5

function Bolt.fire(from: Bicho, degrees: number, speed: number)
	local heading = game.heading(degrees)
	game.spawn("base:mirror_bolt", { pos = from.pos + heading * from.size.x / 2, vel = heading * speed })
end

local function fizzle(self: Bicho)
	game.effect("base:mirror_glint", self.pos, "#ff4a78")
	self:destroy(true)
end

function Bolt.on_tick(self: Bicho)
	if Optics.stops(self.pos) then
		fizzle(self)
		return
	end
	local point, vel = Optics.bend(self.pos, self.vel, 1 / 60)
	if point and vel then
		self.pos, self.vel = point, vel
		game.effect("base:mirror_glint", point, "#ffffff")
	end
end

-- It flies through tiles, so this is the arena's edge.
Bolt.on_wall = fizzle

return Bolt
