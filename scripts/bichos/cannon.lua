--!strict
-- Opens its visor, fires at the nearest player, and shuts it again.
local Gunnery = require("base:gunnery")

local Cannon = {
	on_touch = require("base:skull").on_touch,
	on_damage = Gunnery.on_damage,
	on_destroy = Gunnery.on_destroy,
}

-- Bots tell by this that it can be hurt.
Cannon.OPEN = "base:cannon#1"
local WARNING_SECONDS, OPEN_SECONDS = 0.8, 2

function Cannon.shut(self: Bicho, seconds: number)
	self.data.ironclad, self.sprite = true, nil
	self:after(seconds, "open")
end

function Cannon.open(self: Bicho)
	self.data.ironclad, self.sprite = false, Cannon.OPEN
	self:after(WARNING_SECONDS, "fire")
	self:after(OPEN_SECONDS, "shut", self.props.shut_seconds)
end

function Cannon.fire(self: Bicho)
	Gunnery.fire(self, 1, 0, self.props.ball_speed)
end

function Cannon.on_spawn(self: Bicho)
	Cannon.shut(self, self.props.wait)
end

return Cannon
