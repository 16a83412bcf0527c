--!strict
-- Leaps aside when a player comes near its row or its column. That leaves it out of breath, and easy to hit.
local Mind = require("base:mind")

local Flea = { on_hit = require("base:prey").on_hit }

-- In px: how near to its lines a player may come, and the length of a leap along each axis.
local ALARM, LEAP = 64, 130
-- It gets up a moment before it can leap again.
local LEAP_SECONDS, RISING_SECONDS = 0.2, 0.3
local DIAGONALS = { vec(1, 1), vec(-1, 1), vec(1, -1), vec(-1, -1) }

-- The leap that lands farthest from both of a player's beams.
local function best_leap(self: Bicho, player: Player): vector
	local best, most = DIAGONALS[1], -math.huge
	for _, way in DIAGONALS do
		local landing = game.trajectory(self.type, self.pos, way * LEAP / LEAP_SECONDS, LEAP_SECONDS)
		local gap = vector.abs(landing[#landing] - player.pos)
		local room = math.min(gap.x, gap.y)
		if room > most then
			best, most = way, room
		end
	end
	return best * LEAP
end

function Flea.on_tick(self: Bicho)
	local player = not self.data.spent and Mind.lined_up(self, ALARM)
	if player then
		self.data.spent = true
		Mind.halt(self)
		self.vel, self.clip = best_leap(self, player) / LEAP_SECONDS, "warn"
		game.effect("base:leap", self)
		self:after(LEAP_SECONDS, "pant")
	end
end

function Flea.pant(self: Bicho)
	self.vel, self.clip = vector.zero, "rest"
	self:after(math.max(0, self.props.rest_seconds - RISING_SECONDS), "rise")
	self:after(self.props.rest_seconds, "recover")
end

function Flea.rise(self: Bicho)
	self.clip = nil
end

function Flea.recover(self: Bicho)
	self.data.spent = false
	Mind.carry_on(self)
end

return Flea
