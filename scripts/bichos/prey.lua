--!strict
-- A bicho that dies when hit. What that earns is up to the rules, in their `bicho_shot`.
local Prey = {}

function Prey.on_hit(self: Bicho, shot: Shot)
	game.emit("bicho_shot", self, shot)
	self:destroy()
end

return Prey
