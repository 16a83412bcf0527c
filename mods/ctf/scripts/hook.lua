--!strict
-- The grappling hook. It flies along its owner's aim and, if a wall is in range, reels them to it.
--
-- The whole pull is decided at the throw and delayed by the hook's flight. So it reaches the owner's client before
-- it begins, and is predicted there with no correction.
local Hook = {}

function Hook.on_spawn(self: Bicho)
	local owner, rules = self.owner :: Player, game.props
	local heading = game.heading(owner.aim)
	local tip, caught = game.raycast(self.pos, self.pos + heading * rules.hook_range)

	self.vel = (tip - self.pos) / rules.hook_flight
	self:line_to(owner, "#e8e0ff", 3)
	game.sound("throw", self.pos)
	if caught then
		local seconds = vector.magnitude(tip - self.pos) / rules.hook_speed
		owner:pull(tip, rules.hook_speed, seconds, rules.hook_flight)
		self:after(rules.hook_flight, "bite", seconds)
	else
		self:after(rules.hook_flight, "vanish")
	end
end

function Hook.bite(self: Bicho, seconds: number)
	self.vel = vector.zero
	game.effect("bite", self.pos)
	self:after(seconds, "vanish")
end

function Hook.vanish(self: Bicho)
	self:destroy()
end

function Hook.on_tick(self: Bicho)
	if not (self.owner and self.owner.alive) then
		self:destroy()
	end
end

return Hook
