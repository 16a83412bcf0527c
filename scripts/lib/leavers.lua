--!strict
-- Remembers the lives that players left a round with, so that spectating and joining again gains none.
--
-- A mode that uses it has the param `lives`, calls `note` in `on_leave`, and asks `lives` in `on_join`.
local Leavers = {}

function Leavers.note(mode: Mode, player: Player)
	mode.data.left_with = mode.data.left_with or {}
	mode.data.left_with[player] = player.lives
end

-- The lives that a player joins with.
function Leavers.lives(mode: Mode, player: Player): number
	return mode.data.left_with and mode.data.left_with[player] or mode.props.lives
end

-- For a round that starts again. A new level forgets by itself.
function Leavers.forget(mode: Mode)
	mode.data.left_with = nil
end

return Leavers
