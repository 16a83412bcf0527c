--!strict
-- Chases players through the dark. A lamp's light or a hit turns it to stone, and a hit on stone breaks it.
local Lamps = require("base:lamps")
local Prey = require("base:prey")
local Skull = require("base:skull")

local Shade = {}

local LOOK_SECONDS = 0.1
-- It stays stone for this long after a hit, and after it appears, so that it never lands on anyone.
local STUN_TICKS = 75

local function set_stone(self: Bicho, stone: boolean)
	if stone ~= (self.clip == "stone") then
		self.clip = if stone then "stone" else nil
		self.speed = if stone then 0 else self.data.pace
		self.vel = vector.zero
	end
end

local function stun(self: Bicho)
	self.data.stunned_until = game.tick + STUN_TICKS
	set_stone(self, true)
end

function Shade.on_spawn(self: Bicho)
	self.data.pace = self.props.speed or self.speed
	stun(self)
	Shade.look(self)
end

function Shade.look(self: Bicho)
	set_stone(self, game.tick < self.data.stunned_until or Lamps.is_lit(self.pos))
	self:after(LOOK_SECONDS, "look")
end

function Shade.on_hit(self: Bicho, shot: Shot)
	if self.clip == "stone" then
		Prey.on_hit(self, shot)
	else
		stun(self)
		game.effect("base:freeze", self)
	end
end

-- Its own bite stuns it, which gives the victim time to get away.
function Shade.on_touch(self: Bicho, other: Entity)
	if self.clip ~= "stone" then
		Skull.on_touch(self, other)
		stun(self)
	end
end

return Shade
