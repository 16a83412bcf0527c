--!strict
-- What a level's zones and tiles mean for a race.
--
-- Its gates are the zones "checkpoint 1", "checkpoint 2" and so on, then "finish". Each stands on the floor.
local Course = {}

local DEADLY_TILES = { ["race:spikes"] = true, ["race:plasma"] = true }

-- In the order in which they must be passed. A level with no finish has none.
function Course.gates(): { Zone }
	local named: { [string]: Zone } = {}
	for _, zone in game.zones() do
		named[zone.name] = zone
	end
	local gates: { Zone } = {}
	if named.finish then
		while named[`checkpoint {#gates + 1}`] do
			table.insert(gates, named[`checkpoint {#gates + 1}`])
		end
		table.insert(gates, named.finish)
	end
	return gates
end

-- The centre of something of this height that stands in a gate.
function Course.stand(gate: Zone, height: number): vector
	return gate.pos + vec(0, (gate.size.y - height) / 2)
end

-- Only a runner's centre counts, so a graze is forgiven. The arena's lower edge is a fall.
function Course.is_deadly(player: Player): boolean
	return DEADLY_TILES[game.tile(player.pos) or ""] or player.pos.y + player.size.y / 2 >= game.size.y - 1
end

return Course
