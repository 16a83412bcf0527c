--!strict
-- Tells the last boss when it is hit.
local Seal = {}

function Seal.on_hit(self: Bicho, shot: Shot)
	local boss: Bicho? = self.data.boss
	if boss and boss.alive then
		boss:send("seal_hit", self, shot)
	end
end

return Seal
