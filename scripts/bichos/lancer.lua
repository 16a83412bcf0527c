--!strict
-- Has a cross of its own, which it fires at whoever lines up with it. It takes too many hits to be outdrawn.
local Attacks = require("base:attacks")
local Mind = require("base:mind")

local Lancer = {
	on_hit = Mind.on_hit,
	on_damage = Mind.on_damage,
	on_destroy = Mind.on_destroy,
	expire = Mind.expire,
	end_lance = Attacks.end_lance,
}

-- In px from its row or its column.
local ALARM = 14
-- In seconds.
local WAKING, LOOK, CHARGE, REST = 1, 0.05, 0.85, 0.7

function Lancer.on_spawn(self: Bicho)
	self:after(WAKING, "look")
end

function Lancer.look(self: Bicho)
	if game.outcome() == "running" and Mind.lined_up(self, ALARM) then
		Mind.halt(self)
		Attacks.warn_of_lance(self)
		self:after(CHARGE, "fire")
	else
		self:after(LOOK, "look")
	end
end

function Lancer.fire(self: Bicho)
	Attacks.lance(self)
	self.clip = "rest"
	self:after(REST, "recover")
end

function Lancer.recover(self: Bicho)
	Mind.carry_on(self)
	Lancer.look(self)
end

return Lancer
