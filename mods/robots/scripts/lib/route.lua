--!strict
-- Walking round walls, for hunters and bots. `memory` is the walker's own `data`.
local Route = {}

local REACH = 28 -- px from a corner that count as being there
local KEEP = 150 -- ticks that a path is trusted
local SLACK = 0.985 -- the cosine of a turn too slight to be worth sending

-- The direction in which to walk toward `to`. It stays exactly the same for as long as it is nearly right.
function Route.heading(memory: Plain, walker: Entity, to: vector): vector
	local from, route = walker.pos, memory.route
	if not route or game.tick >= route.expires or vector.magnitude(route.to - to) > 2 * REACH then
		route = { to = to, expires = game.tick + KEEP, corners = game.path(from, to, walker.size.x) or {} }
		memory.route = route
	end
	local corners = route.corners
	while #corners > 1 and vector.magnitude(corners[1] - from) < REACH do
		table.remove(corners, 1)
	end
	local next_stop = if #corners > 1 then corners[1] else to
	local heading = game.heading(game.angle(next_stop - from))
	if not memory.heading or vector.dot(heading, memory.heading) < SLACK then
		memory.heading = heading
	end
	return memory.heading
end

-- A random place to explore, which changes on arrival.
function Route.wander(memory: Plain, walker: Entity): vector
	if not memory.outing or vector.magnitude(memory.outing - walker.pos) < 2 * REACH then
		memory.outing = game.random_place(64)
	end
	return memory.outing
end

function Route.in_sight(from: vector, to: vector): boolean
	local _, blocked = game.raycast(from, to)
	return not blocked
end

return Route
