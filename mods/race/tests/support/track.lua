-- Sets up a race for a test.
local Course = require("race:course")

local Track = {}

-- Starts a level and waits out the countdown. Returns the players.
function Track.open(t, options, level)
	t:start(level or "race:level_1", options)
	t:step(181)
	return table.unpack(game.players())
end

-- Stands a player on a tile.
function Track.put(t, player, column, row)
	player.pos, player.vel = vec(column * 32 + 16, row * 32 - player.size.y / 2), vec(0, 0)
	t:step(2)
end

function Track.visit(t, player, gate)
	player.pos, player.vel = Course.stand(Course.gates()[gate], player.size.y), vec(0, 0)
	t:step(2)
end

-- Waits, then takes a player through every gate.
function Track.finish(t, player, seconds)
	t:step((seconds or 0) * 60)
	for gate in Course.gates() do
		Track.visit(t, player, gate)
	end
end

-- The centre of the first tile of a type, row by row.
function Track.find(tile)
	for y = 16, game.size.y, 32 do
		for x = 16, game.size.x, 32 do
			if game.tile(vec(x, y)) == tile then
				return vec(x, y)
			end
		end
	end
	error(`no {tile}`)
end

function Track.gates(t, player)
	return t:hud(player, "gates").value
end

-- Whether a line that matches has reached this player.
function Track.told(lines, pattern)
	for _, line in lines do
		if string.find(line, pattern) then
			return true
		end
	end
	return false
end

return Track
