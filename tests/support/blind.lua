-- Ways of playing that never look, and matches of them against bots.
local Blind = {}

local KEYS = { "left", "right", "up", "down" }

local function hold_only(t, me, ...)
	for _, key in KEYS do
		t:release(me, key)
	end
	for _, key in { ... } do
		t:hold(me, key)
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

-- Each presses fire every `every` ticks, or with that `chance` on each such tick.
Blind.WAYS = {
	{ name = "standing", walk = stand, every = 2 },
	{ name = "walking at random", walk = at_random(30), every = 2 },
	{ name = "camping in a corner", walk = loop(60, "left up"), every = 2 },
	{ name = "patrolling", walk = loop(120, "down", "up"), every = 2 },
	{ name = "circling", walk = loop(60, "right", "down", "left", "up"), every = 2 },
	{ name = "zigzagging", walk = at_random(20, true), every = 2 },
	{ name = "jittering", walk = at_random(8), every = 2 },
	{ name = "dashing about", walk = at_random(40, true), every = 2, dashes = true },
	{ name = "standing, to a slow beat", walk = stand, every = 130 },
	{ name = "standing, to no beat", walk = stand, every = 2, chance = 0.06 },
	{ name = "walking, to no beat", walk = at_random(30), every = 2, chance = 0.06 },
	{ name = "never firing", walk = at_random(30, true), every = 2, chance = 0, dashes = true },
}

-- Plays a match to its end, and returns whether the blind player won.
function Blind.wins(t, way, level, mode, seed)
	t:start(level, { mode = mode, bots = if mode == "base:duel" then 1 else 5, seed = seed })
	local me = game.players()[1]
	while game.outcome() == "running" do
		way.walk(t, me, game.tick)
		if game.tick % way.every == 0 and game.random() < (way.chance or 1) then
			t:press(me, "fire")
		end
		if way.dashes then
			t:press(me, "dash")
		end
		t:step(2)
	end
	return t:winner() == me
end

return Blind
