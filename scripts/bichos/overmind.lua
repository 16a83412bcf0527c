--!strict
-- A boss that has the tricks of all the bichos with minds, and more of them in each third of its health.
local Attacks = require("base:attacks")
local Mind = require("base:mind")
local Shell = require("base:shell")

local Overmind = {
	on_touch = require("base:skull").on_touch,
	on_damage = Mind.on_damage,
	expire = Mind.expire,
	end_lance = Attacks.end_lance,
}

type Phase = { moves: { string }, pause: number, speed: number, drops: number, brood: string, title: string }

local PHASES: { Phase } = {
	{
		moves = { "aim", "aim", "hatch" },
		pause = 1.2,
		speed = 60,
		drops = 3,
		brood = "base:flea",
		title = "The Overmind",
	},
	{
		moves = { "charge_lance", "aim", "charge_lance", "hatch" },
		pause = 0.9,
		speed = 85,
		drops = 3,
		brood = "base:stalker",
		title = "It learns your cross!",
	},
	{
		moves = { "crouch", "charge_lance", "crouch", "aim", "hatch" },
		pause = 0.6,
		speed = 110,
		drops = 5,
		brood = "base:amoeba_half",
		title = "It is furious!",
	},
}

-- In seconds.
local WAKING, AIM, CHARGE, POUNCE, REST, TURN = 3, 0.8, 0.95, 0.9, 0.5, 0.4
-- In px/s.
local VENOM_SPEED, POUNCE_SPEED, BROOD_SPEED = 280, 480, 110
local MAX_BROOD = 4

local function phase(self: Bicho): Phase
	return PHASES[self.data.phase]
end

function Overmind.on_tick(self: Bicho)
	game.hud("boss", { at = "top", text = phase(self).title, bar = self.health / self.max_health, color = "pink" })
end

function Overmind.on_spawn(self: Bicho)
	self.data.phase, self.data.move, self.data.brood = 1, 0, {}
	Shell.wear(self, "row")
	self:after(WAKING, "roam")
end

function Overmind.roam(self: Bicho)
	self.clip = nil
	self.vel = game.heading(45 + 90 * game.random(4)) * phase(self).speed
	self:after(phase(self).pause, "next_move")
end

function Overmind.next_move(self: Bicho)
	local quarry, moves = Mind.quarry(self), phase(self).moves
	if quarry then
		self.vel = vector.zero
		self.data.move = self.data.move % #moves + 1
		self:send(moves[self.data.move], quarry)
	else
		Overmind.roam(self)
	end
end

function Overmind.aim(self: Bicho, quarry: Entity)
	Attacks.aim(self, quarry.pos, phase(self).drops)
	self:after(AIM, "spit")
end

function Overmind.spit(self: Bicho)
	Attacks.spit(self, VENOM_SPEED)
	Overmind.roam(self)
end

function Overmind.charge_lance(self: Bicho)
	Attacks.warn_of_lance(self)
	self:after(CHARGE, "lance")
end

function Overmind.lance(self: Bicho)
	Attacks.lance(self)
	Overmind.rest(self)
end

function Overmind.crouch(self: Bicho, quarry: Entity)
	Attacks.aim(self, quarry.pos)
	self:after(AIM, "pounce")
end

function Overmind.pounce(self: Bicho)
	Attacks.pounce(self, POUNCE_SPEED)
	self:after(POUNCE, "rest")
end

function Overmind.rest(self: Bicho)
	self.vel, self.clip = vector.zero, "rest"
	self:after(REST, "roam")
end

function Overmind.hatch(self: Bicho)
	local brood = self.data.brood
	for slot = 1, MAX_BROOD do
		if not (brood[slot] and brood[slot].alive) then
			brood[slot] = game.spawn(phase(self).brood, { pos = self.pos, vel = game.random_heading() * BROOD_SPEED })
			game.effect("base:appear", brood[slot])
			break
		end
	end
	Overmind.rest(self)
end

function Overmind.turn(self: Bicho)
	self.data.turning = false
	Shell.turn(self)
end

-- It turns its shell against the beam that hit it, so a player has to go round, or have a friend on the other line.
function Overmind.on_hit(self: Bicho, shot: Shot)
	Mind.on_hit(self, shot)
	if not self.alive then
		return
	end
	if not self.data.turning then
		self.data.turning = true
		Shell.warn(self)
		self:after(TURN, "turn")
	end
	local reached = math.min(#PHASES, 1 + math.floor(#PHASES * (1 - self.health / self.max_health) + 1e-6))
	if reached > self.data.phase then
		self.data.phase, self.data.move = reached, 0
		self.sprite = `base:overmind_{reached}`
		game.effect("base:overmind_roar", self)
	end
end

function Overmind.on_destroy(self: Bicho)
	game.hud("boss", nil)
	Mind.shed(self)
	for _, child in self.data.brood do
		if child.alive then
			child:destroy()
		end
	end
end

return Overmind
