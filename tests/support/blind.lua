-- Ways of playing that never look, and matches of them against bots.
local Blind = {}

local KEYS = { "left", "right", "up", "down" }

local function hold_only(t, me, ...)
	for _, key in KEYS do
		t:release(me, key)
	end
	for _, key in { ... } do
		if key ~= "" then
			t:hold(me, key)
		end
	end
end

local function stand() end

local function at_random(ticks, diagonals)
	return function(t, me, tick)
		if tick % ticks == 0 then
			local first = game.random(4)
			hold_only(
				t,
				me,
				KEYS[first],
				if diagonals then KEYS[(if first > 2 then 0 else 2) + game.random(2)] else nil
			)
		end
	end
end

local function loop(ticks, ...)
	local legs = { ... }
	return function(t, me, tick)
		if tick % ticks == 0 then
			hold_only(t, me, table.unpack(string.split(legs[tick // ticks % #legs + 1], " ")))
		end
	end
end

-- Each presses fire every `every` ticks, or with that `chance` on each such tick. One that `dashes` presses dash every
-- so many ticks, and one with a `lag` fires that many ticks after its beat.
Blind.WAYS = {
	{ name = "standing", walk = stand, every = 2 },
	{ name = "walking at random", walk = at_random(30), every = 2 },
	{ name = "camping in a corner", walk = loop(60, "left up"), every = 2 },
	{ name = "patrolling", walk = loop(120, "down", "up"), every = 2 },
	{ name = "circling", walk = loop(60, "right", "down", "left", "up"), every = 2 },
	{ name = "zigzagging", walk = at_random(20, true), every = 2 },
	{ name = "jittering", walk = at_random(8), every = 2 },
	{ name = "dashing about", walk = at_random(40, true), every = 2, dashes = 2 },
	{ name = "standing, to a slow beat", walk = stand, every = 130 },
	{ name = "standing, to no beat", walk = stand, every = 2, chance = 0.06 },
	{ name = "walking, to no beat", walk = at_random(30), every = 2, chance = 0.06 },
	{ name = "never firing", walk = at_random(30, true), every = 2, chance = 0, dashes = 2 },
	{ name = "hiding, never firing", walk = loop(60, "left down"), every = 2, chance = 0 },
	{ name = "camping, firing seldom", walk = loop(60, "right down"), every = 2, chance = 0.02 },
	{ name = "lapping the edge", walk = loop(240, "right", "down", "left", "up"), every = 2 },
	{ name = "sweeping from side to side", walk = loop(200, "right", "left"), every = 2 },
	{ name = "sweeping the diagonal", walk = loop(150, "right down", "left up"), every = 2 },
	{ name = "drawing a diamond", walk = loop(24, "right down", "left down", "left up", "right up"), every = 2 },
	{ name = "wiggling on the spot", walk = loop(14, "left up", "right down"), every = 2 },
	{ name = "stopping and starting", walk = loop(20, "right down", "", "left up", ""), every = 2 },
	{ name = "firing as a dash ends", walk = at_random(40, true), every = 120, dashes = 120, lag = 8 },
	{ name = "zigzagging, to a slow beat", walk = at_random(20, true), every = 150 },
}

-- Makes up a way from a number: a loop or a random walk, at some pace, with some rhythm of shots and dashes.
function Blind.invent(number)
	local state = number
	local function pick(choices)
		state = (state * 48271 + 11) % 2147483647
		return choices[state // 7 % #choices + 1]
	end
	local ticks, legs = pick({ 6, 10, 16, 24, 36, 50, 80, 120, 200 }), {}
	for index = 1, pick({ 2, 3, 4, 6 }) do
		legs[index] = pick({ "", "left", "right", "up", "down", "left up", "left down", "right up", "right down" })
	end
	local looped = loop(ticks, table.unpack(legs))
	return {
		name = `way {number}`,
		walk = pick({ looped, looped, at_random(ticks), at_random(ticks, true) }),
		every = pick({ 2, 2, 2, 20, 40, 60, 90, 116, 140 }),
		chance = pick({ 1, 1, 0.5, 0.1 }),
		dashes = pick({ false, false, 2, 120 }),
	}
end

-- Plays a match to its end, and returns whether the blind player won.
function Blind.wins(t, way, level, mode, seed)
	t:start(level, { mode = mode, bots = if mode == "base:duel" then 1 else 5, seed = seed })
	local me = game.players()[1]
	while game.outcome() == "running" do
		way.walk(t, me, game.tick)
		if game.tick % way.every == (way.lag or 0) and game.random() < (way.chance or 1) then
			t:press(me, "fire")
		end
		if way.dashes and game.tick % way.dashes == 0 then
			t:press(me, "dash")
		end
		t:step(2)
	end
	return t:winner() == me
end

return Blind
