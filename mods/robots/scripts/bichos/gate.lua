--!strict
-- A gate sends a roaming player to the place in its prop `to`.
local Robot = require("robots:robot")

local Gate = {}

function Gate.on_touch(self: Bicho, player: Player)
	if Robot.roaming(player) then
		game.effect("robots:warp", player.pos)
		player.pos = vec(self.props.to[1], self.props.to[2])
		game.effect("robots:warp", player.pos)
	end
end

return Gate
