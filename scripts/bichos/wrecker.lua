--!strict
-- A fireball that breaks the brickwork that it meets.
local Wrecker = table.clone(require("base:fireball"))

function Wrecker.on_wall(self: Bicho, normal: vector)
	local reach = self.size.x / 2
	local brick = game.near(self.pos - normal * reach, reach, "breakable")[1] :: Bicho?
	if brick then
		brick:destroy()
	end
end

return Wrecker
