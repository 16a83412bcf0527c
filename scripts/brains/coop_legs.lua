--!strict
-- Walks a cooperative bot along a route.
local Legs = {}

-- A walker has full speed on both axes, so only the longer one counts.
function Legs.span(offset: vector): number
	return math.max(math.abs(offset.x), math.abs(offset.y))
end

-- The corners of a walk to a spot and the seconds that it takes, or nil if there is no way.
function Legs.route(player: Player, spot: vector): ({ vector }?, number)
	local size = player.size.x
	if not game.is_free(spot, size) then
		return nil, 0
	end
	local from, length = player.pos, 0
	local route = if game.tile_size > 0 then game.path(from, spot, size) else { spot }
	for _, corner in route or {} do
		length += Legs.span(corner - from)
		from = corner
	end
	return route, length / player.speed
end

-- The stick that follows a route. It drops the corners that it has reached.
function Legs.follow(player: Player, route: { vector }): vector
	local pos = player.pos
	while route[1] and Legs.span(route[1] - pos) < 0.5 do
		table.remove(route, 1)
	end
	if not route[1] then
		return vector.zero
	end
	-- Full tilt, but for a last short step that lands on the spot.
	return vector.clamp((route[1] - pos) * 60 / player.speed, vec(-1, -1), vec(1, 1))
end

return Legs
