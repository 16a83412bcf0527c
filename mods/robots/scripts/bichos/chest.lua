--!strict
-- A chest gives an item to the first player who touches it, and stays open and empty.
local Rewards = require("robots:rewards")

local Chest = {}

function Chest.on_touch(self: Bicho, player: Player)
	Rewards.item(player, self.props.item or Rewards.random_item())
	Rewards.experience(player, self.props.experience)
	game.spawn("robots:open_chest", { pos = self.pos })
	self:destroy()
end

return Chest
