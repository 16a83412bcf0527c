--!strict
-- Makes a puzzle from its solution. Each swarm is laid on a cross, everything else is kept off that cross, and time is
-- run backwards. Every bicho crosses the arena and returns a whole number of times in one period, so the solution
-- comes round for ever.
local Puzzle = {}

-- A shot from `pos`, at `seconds` and every period after, takes all the bichos of this type and no other.
export type Meeting = { type: string, pos: vector, seconds: number }
export type Spawn = { type: string, pos: vector, vel: vector }
export type Puzzle = { period: number, meetings: { Meeting }, spawns: { Spawn } }

type Random = (low: number, high: number) -> number
type Recipe = {
	-- In seconds. The shorter it is, the faster they fly and the briefer the opening.
	period: number,
	swarms: number,
	-- Bichos in each swarm.
	members: number,
	-- 1 for a row or a column, 2 for both.
	arms: number,
	-- The most round trips that a member makes along its arm in a period. With 0 it only flies across.
	drift: number,
	decoys: number,
	skulls: number,
}

local WEEK: { Recipe } = {
	{ period = 18, swarms = 1, members = 5, arms = 1, drift = 0, decoys = 0, skulls = 0 },
	{ period = 17, swarms = 1, members = 6, arms = 2, drift = 0, decoys = 1, skulls = 0 },
	{ period = 16, swarms = 1, members = 7, arms = 2, drift = 1, decoys = 3, skulls = 0 },
	{ period = 16, swarms = 2, members = 5, arms = 1, drift = 1, decoys = 2, skulls = 1 },
	{ period = 15, swarms = 2, members = 6, arms = 2, drift = 1, decoys = 3, skulls = 1 },
	{ period = 14, swarms = 2, members = 7, arms = 2, drift = 2, decoys = 3, skulls = 2 },
	{ period = 14, swarms = 3, members = 6, arms = 2, drift = 2, decoys = 4, skulls = 2 },
}
local COLOURS = { "base:red", "base:blue", "base:yellow" }
local DECOY, SKULL = "base:green", "base:skull"
local BICHO_SIZE, SKULL_SIZE = 40, 48
local DRAFTS = 20
local AXES = { vec(1, 0), vec(0, 1) }

-- In px: how far a cross is from the edges, how far others keep from its beams, and how far a skull keeps from the
-- shooter and from the players' start.
local INSET, BEAM_ROOM, SKULL_ROOM = 130, 40, 150
-- In seconds: the earliest meeting, and the moments about each at which others keep away.
local FIRST_MEETING = 5
local BEAM_MOMENTS, SKULL_MOMENTS = { -0.2, 0, 0.2 }, { -1, -0.5, 0, 0.5 }
local START, START_MOMENTS = vec(512, 690), { 0, 1, 2 }

-- Whole numbers from the seed alone. `game.random` would also depend on who plays, and on the tries before.
local function generator(seed: number): Random
	local state = math.fmod(seed, 2 ^ 32)
	return function(low: number, high: number): number
		for _ = 1, 3 do
			state = (state * 1664525 + 1013904223) % 2 ^ 32
			state = bit32.bxor(state, bit32.rshift(state, 15))
		end
		return low + state % (high - low + 1)
	end
end

local function size_of(kind: string): number
	return if kind == SKULL then SKULL_SIZE else BICHO_SIZE
end

local function bounce(at: number, speed: number, seconds: number, size: number, side: number): (number, number)
	local room = side - size
	local unfolded = (at - size / 2 + speed * seconds) % (2 * room)
	if unfolded <= room then
		return size / 2 + unfolded, speed
	end
	return size / 2 + 2 * room - unfolded, -speed
end

-- The same bicho this much later, or earlier.
local function flown(spawn: Spawn, seconds: number): Spawn
	local size = size_of(spawn.type)
	local x, across = bounce(spawn.pos.x, spawn.vel.x, seconds, size, game.size.x)
	local y, down = bounce(spawn.pos.y, spawn.vel.y, seconds, size, game.size.y)
	return { type = spawn.type, pos = vec(x, y), vel = vec(across, down) }
end

local function sign(random: Random): number
	return 2 * random(0, 1) - 1
end

-- The velocity that makes this many round trips on each axis in a period.
local function velocity(puzzle: Puzzle, kind: string, trips: vector): vector
	return (game.size - vec(1, 1) * size_of(kind)) * 2 / puzzle.period * trips
end

local function comes_near(spawn: Spawn, pos: vector, seconds: number, moments: { number }): boolean
	for _, moment in moments do
		if vector.magnitude(flown(spawn, seconds + moment).pos - pos) < SKULL_ROOM then
			return true
		end
	end
	return false
end

local function spoils(spawn: Spawn, meeting: Meeting): boolean
	for _, moment in BEAM_MOMENTS do
		local gap = vector.abs(flown(spawn, meeting.seconds + moment).pos - meeting.pos)
		if math.min(gap.x, gap.y) < BEAM_ROOM then
			return true
		end
	end
	return spawn.type == SKULL and comes_near(spawn, meeting.pos, meeting.seconds, SKULL_MOMENTS)
end

local function fits(puzzle: Puzzle, spawn: Spawn): boolean
	for _, meeting in puzzle.meetings do
		if meeting.type ~= spawn.type and spoils(spawn, meeting) then
			return false
		end
	end
	return spawn.type ~= SKULL or not comes_near(spawn, START, 0, START_MOMENTS)
end

-- Adds the first of some drafts that fits. If none does, the puzzle is left short.
local function add(puzzle: Puzzle, draft: () -> Spawn)
	for _ = 1, DRAFTS do
		local spawn = draft()
		if fits(puzzle, spawn) then
			table.insert(puzzle.spawns, spawn)
			return
		end
	end
end

local function add_swarm(puzzle: Puzzle, random: Random, recipe: Recipe, meeting: Meeting)
	local first_arm, first_side, slots = random(0, 1), sign(random), math.ceil(recipe.members / recipe.arms)
	for index = 0, recipe.members - 1 do
		local along = AXES[(first_arm + index % recipe.arms) % 2 + 1]
		local across = vec(1, 1) - along
		-- Each member has its own stretch of the arm, and neighbours come from opposite sides.
		local side = if index // recipe.arms % 2 == 0 then first_side else -first_side
		local stretch = vector.dot(game.size, along) // slots
		add(puzzle, function()
			local distance = index // recipe.arms * stretch + random(BICHO_SIZE, stretch - BICHO_SIZE)
			local drift = random(math.min(1, recipe.drift), recipe.drift) * sign(random)
			local vel = velocity(puzzle, meeting.type, across * side + along * drift)
			local pos = meeting.pos * across + along * distance
			return flown({ type = meeting.type, pos = pos, vel = vel }, -meeting.seconds)
		end)
	end
end

local function place(random: Random, inset: number): vector
	return vec(random(inset, game.size.x - inset), random(inset, game.size.y - inset))
end

local function add_strays(puzzle: Puzzle, random: Random, kind: string, count: number)
	for _ = 1, count do
		add(puzzle, function()
			local vel = velocity(puzzle, kind, vec(sign(random), sign(random)))
			return { type = kind, pos = place(random, SKULL_SIZE), vel = vel }
		end)
	end
end

local function compose(random: Random, recipe: Recipe): Puzzle
	local colours = table.clone(COLOURS)
	local puzzle: Puzzle = { period = recipe.period, meetings = {}, spawns = {} }
	for index = 1, recipe.swarms do
		local tick = 60 * (FIRST_MEETING + (index - 1) * recipe.period // recipe.swarms) + random(0, 90)
		local colour = table.remove(colours, random(1, #colours)) :: string
		puzzle.meetings[index] = { type = colour, pos = place(random, INSET), seconds = tick / 60 }
	end
	for _, meeting in puzzle.meetings do
		add_swarm(puzzle, random, recipe, meeting)
	end
	add_strays(puzzle, random, DECOY, recipe.decoys)
	add_strays(puzzle, random, SKULL, recipe.skulls)
	return puzzle
end

-- `weekday` is from 1 for Monday to 7 for Sunday.
function Puzzle.make(seed: number, weekday: number): Puzzle
	local random, recipe = generator(seed), WEEK[weekday]
	local puzzle: Puzzle
	-- Now and then one swarm's paths cannot avoid another's cross.
	repeat
		puzzle = compose(random, recipe)
	until #puzzle.spawns == recipe.swarms * recipe.members + recipe.decoys + recipe.skulls
	return puzzle
end

return Puzzle
