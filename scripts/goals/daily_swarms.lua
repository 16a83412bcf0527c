--!strict
-- The goal `clear`, with one hit for each type of target that is in the arena.
local Clear = require("base:clear")

local Swarms = {}

function Swarms.on_start(goal: Goal)
	Clear.on_start(goal)
	local swarms = 0
	for _, kind in goal.props.targets do
		swarms += math.sign(game.count(kind))
	end
	goal.data.hits = goal.props.max_hits - swarms
	game.hud("hits", { at = "top", text = { "Hits left: {1}", swarms }, value = swarms })
end

Swarms.restarted = Swarms.on_start

return Swarms
