--!strict
-- For a level with vents: they wear down the hull of players who roam over them, but never wreck it.
local Robot = require("robots:robot")

local HotFloor = {}

local PERIOD = 0.3 -- seconds
local WEAR = 0.04 -- share of the hull each period

function HotFloor.on_start(self: Level)
	self:after(PERIOD, "scorch")
end

function HotFloor.scorch(self: Level)
	for _, player in game.players() do
		if Robot.roaming(player) and game.tile(player.pos) == "robots:vent" then
			player.health = math.max(1, player.health - math.ceil(player.max_health * WEAR))
			game.effect("robots:flames", player)
		end
	end
	self:after(PERIOD, "scorch")
end

return HotFloor
