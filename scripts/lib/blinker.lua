--!strict
-- Makes a bicho's script whose bicho shines for a moment, again and again, each out of step with the others.
local Blinker = {}

function Blinker.new(radius: number, lit_seconds: number, dark_seconds: number): Plain
	local script: Plain = {}

	function script.on_spawn(self: Bicho)
		self:after(game.random() * dark_seconds, "shine")
	end

	function script.shine(self: Bicho)
		self.light = radius
		self:after(lit_seconds, "darken")
	end

	function script.darken(self: Bicho)
		self.light = 0
		self:after(dark_seconds, "shine")
	end

	return script
end

return Blinker
