--!strict
-- An energy cell. It dims shortly before its `lifetime` ends.
local Rewards = require("robots:rewards")
local Robot = require("robots:robot")

local Cell = {}

function Cell.on_spawn(self: Bicho)
	self:after(self.props.dims_after, "dim")
end

function Cell.dim(self: Bicho)
	self.tint = "#ffffff60"
end

function Cell.on_touch(self: Bicho, player: Player)
	if Robot.roaming(player) then
		Robot.charge(player, self.props.energy)
		Rewards.experience(player, self.props.experience)
		game.effect("robots:charge", player)
		self:destroy()
	end
end

return Cell
