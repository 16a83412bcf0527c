--!strict
-- The squares of the map, and the way across them.
local Grid = {}

local BUILDABLE: { [string]: boolean } = { ["towers:ground"] = true, ["towers:vein"] = true }
-- No way is followed for more steps than this.
local LONGEST_WAY = 4000
local ONE_SCREEN = 800

-- A large level scrolls, so it has a minimap and can be zoomed out.
function Grid.is_large(): boolean
	return game.size.y > ONE_SCREEN
end

-- The centre of the square that holds a point.
function Grid.snap(pos: vector): vector
	local side = game.tile_size
	return vec((pos.x // side + 0.5) * side, (pos.y // side + 0.5) * side)
end

function Grid.core(): Bicho?
	return game.bichos("core")[1]
end

function Grid.tower_at(square: vector): Bicho?
	return game.near(square, 1, "tower")[1] :: any
end

function Grid.is_buildable(square: vector): boolean
	return BUILDABLE[game.tile(square) or ""] == true
end

function Grid.has_walker(square: vector): boolean
	for _, creep in game.near(square, game.tile_size, "walker") do
		local apart = vector.abs(creep.pos - square)
		if math.max(apart.x, apart.y) < (game.tile_size + creep.size.x) / 2 then
			return true
		end
	end
	return false
end

local function all_reach(core: Bicho, kind: string): boolean
	local to = core.pos
	for _, bicho in game.bichos(kind) do
		if not game.route(bicho.pos, to) then
			return false
		end
	end
	return true
end

-- Whether a solid tile here would cut a burrow or a creep off from the core. It tries one, and takes it away again.
function Grid.would_block(square: vector): boolean
	local core, ground = Grid.core(), game.tile(square)
	if not core then
		return false
	end
	game.set_tiles(square, "plinth_1")
	local open = all_reach(core, "burrow") and all_reach(core, "walker")
	game.set_tiles(square, ground)
	return not open
end

-- The heading of the way to the core, for each square that it crosses.
local function trace_ways(core: Bicho): { [vector]: number }
	local headings: { [vector]: number } = {}
	for _, burrow in game.bichos("burrow") do
		local square = Grid.snap(burrow.pos)
		for _ = 1, LONGEST_WAY do
			local _, onward = game.route(square, core.pos)
			if not onward or headings[square] or square == Grid.snap(core.pos) then
				break
			end
			headings[square] = game.angle(onward - square)
			square = Grid.snap(square + game.heading(headings[square]) * game.tile_size)
		end
	end
	return headings
end

-- Lays arrows along the ways. Those that are still right stay, so that only the change is sent.
function Grid.show_ways()
	local core = Grid.core()
	local headings = if core then trace_ways(core) else {}
	for _, arrow in game.bichos("arrow") do
		local heading = headings[arrow.pos]
		headings[arrow.pos] = nil
		if heading then
			arrow.angle = heading
		else
			arrow:destroy(true)
		end
	end
	for square, heading in headings do
		game.spawn("arrow", { pos = square }).angle = heading
	end
end

return Grid
