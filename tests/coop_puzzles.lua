-- A person can win levels 3 to 8: a winning shot stays open from one spot for a quarter of a second, and comes round
-- at least every 20 s. `game.openings` proposes the shots, and real ones confirm them.
local Rig = require("rig")
local equal = Rig.equal

local OPEN, ROUND = 15, 20 * 60
-- Four periods of 16 s, and two of level 6's slower paths.
local SPAN = 64 * 60
local SEEDS = { 1, 77, 2024 }

-- An opening of the next 20 s, late for choice, that takes exactly these bichos.
local function last_opening(wanted)
	local census = {}
	for _, bicho in wanted do
		census[bicho.type] = (census[bicho.type] or 0) + 1
	end
	local function rate(hit)
		for type, count in census do
			if hit[type] ~= count then
				return 0
			end
		end
		for type in hit do
			if not census[type] then
				return 0
			end
		end
		return 1
	end
	for from = 15, 0, -5 do
		local opening = game.openings({ rate = rate, from = from, to = from + 5, limit = 1 })[1]
		if opening then
			return opening
		end
	end
	error(`no opening within 20 s of tick {game.tick}`)
end

local function fire_on(t, tick, pos)
	t:step(tick - 1 - game.tick)
	Rig.fire(t, game.players()[1], pos)
end

-- Checks the openings for one group of bichos, each found within 20 s of the last. `begin` sets the level up afresh.
local function check_group(t, begin, kind, wins)
	local openings = {}
	begin()
	while game.tick < SPAN do
		local opening = last_opening(game.bichos(kind))
		assert(opening.first - game.tick <= ROUND)
		table.insert(openings, opening)
		t:step(opening.first - game.tick)
	end
	for _, opening in openings do
		assert(opening.last - opening.first >= OPEN)
		for _, moment in { opening.first, opening.first + OPEN } do
			begin()
			local others = game.count() - game.count(kind)
			fire_on(t, moment, opening.pos)
			equal(game.count(kind), 0)
			equal(game.count(), others)
			equal(game.outcome(), if wins then "won" else "running")
		end
	end
end

for level, kind in { coop_03 = "bicho", coop_04 = "bicho", coop_06 = "red", coop_07 = "traitor" } do
	for _, seed in SEEDS do
		test(`{level}, seed {seed}: a winning shot is open for a quarter second, every 20 s`, function(t)
			check_group(t, function()
				t:start(level, { seed = seed })
			end, kind, true)
		end)
	end
end

for level, kinds in { coop_05 = { "blue", "red" }, coop_08 = { "yellow", "blue" } } do
	for _, seed in SEEDS do
		for order, first in kinds do
			test(
				`{level}, seed {seed}, {first} first: both shots are open for a quarter second, every 20 s`,
				function(t)
					local function begin()
						t:start(level, { seed = seed })
					end
					check_group(t, begin, first, false)

					begin()
					local opening = last_opening(game.bichos(first))
					check_group(t, function()
						begin()
						fire_on(t, opening.first, opening.pos)
						t:step(Rig.RELOAD)
					end, kinds[3 - order], true)
				end
			)
		end
	end

	test(`{level} cannot be won with one easy hit`, function(t)
		t:start(level)
		equal(#game.openings(), 0)
	end)
end
