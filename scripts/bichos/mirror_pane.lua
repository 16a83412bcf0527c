--!strict
-- A mirror that begins leaning as its prop `slash` says.
local Pane = {}

function Pane.on_spawn(self: Bicho)
	self.angle = if self.props.slash then 90 else 0
end

return Pane
