--!strict
-- Wears a shell that is `open_to` one beam. With `turn_seconds`, the shell makes a quarter turn that often.
local Mind = require("base:mind")
local Shell = require("base:shell")

local Beetle = { on_hit = require("base:prey").on_hit, on_destroy = Mind.on_destroy, warn = Shell.warn }

local WARNING_SECONDS = 0.7

local function await_turn(self: Bicho)
	self.angle = if self.data.open_to == "row" then 0 else 90
	if self.props.turn_seconds then
		self:after(math.max(0, self.props.turn_seconds - WARNING_SECONDS), "warn")
		self:after(self.props.turn_seconds, "turn")
	end
end

function Beetle.on_spawn(self: Bicho)
	Shell.wear(self, self.props.open_to)
	await_turn(self)
end

function Beetle.turn(self: Bicho)
	Shell.turn(self)
	await_turn(self)
end

return Beetle
