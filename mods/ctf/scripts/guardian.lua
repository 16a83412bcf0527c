--!strict
-- The boss between the bases. It attacks both teams, in phases that follow its health, and emits `guardian_slain`
-- with the player who finished it.
local Guardian = { on_touch = require("base:skull").on_touch }

local function enter_phase(self: Bicho, number: number)
	local phase = self.props.phases[number]
	self.data.phase, self.sprite = number, phase.sprite
	self:set_motion(phase.motion)
	self:cancel("volley")
	self:after(phase.seconds, "volley")
end

function Guardian.on_spawn(self: Bicho)
	enter_phase(self, 1)
end

function Guardian.on_tick(self: Bicho)
	local due = 1 + (self.max_health - self.health) * #self.props.phases // self.max_health
	if due > self.data.phase then
		enter_phase(self, due)
		game.effect("rage", self)
	end
end

function Guardian.on_hit(self: Bicho)
	game.effect("base:hurt", self)
end

-- Fans orbs about the nearest player in sight.
function Guardian.volley(self: Bicho)
	local phase = self.props.phases[self.data.phase]
	self:after(phase.seconds, "volley")
	local prey = game.near(self.pos, self.props.sight, "player")[1]
	if not prey then
		return
	end
	game.sound("volley", self.pos)
	for index = 0, phase.orbs - 1 do
		local heading = game.heading(game.angle(prey.pos - self.pos) + (index - (phase.orbs - 1) // 2) * phase.step)
		game.spawn("orb", { pos = self.pos + heading * self.size.x / 2, vel = heading * self.props.orb_speed })
	end
end

function Guardian.on_destroy(_: Bicho, by: Player?)
	if by then
		game.say({ "{1} slew the guardian", by.name })
		game.emit("guardian_slain", by)
	end
end

return Guardian
