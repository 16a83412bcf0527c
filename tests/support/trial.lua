-- Plays the campaign's levels as bots and as a player who never looks. `bench/run campaign` measures with it too.
local Trial = {}

-- The longest that a level is played, in seconds.
local MOST_SECONDS = 420
-- In ticks: between looks at a match, between searches for openings, and how long a puzzle is watched.
local STRIDE, SEARCH, HORIZON = 6, 5 * 60, 60 * 60
-- The least time that an opening must last, in ticks, and how long before a shot its opening is looked at.
local OPEN, BEFORE = 15, 20

function Trial.level(number)
	return string.format("base:coop_%02d", number)
end

-- Steps until the attempt ends, or the level is this many seconds old. Returns the outcome.
function Trial.play(t, seconds, each_step)
	while game.outcome() == "running" and game.tick < seconds * 60 do
		if each_step then
			each_step()
		end
		t:step(STRIDE)
	end
	return game.outcome()
end

-- A bot plays a level alone, and tries again after each game over. `seconds` is all its time, `last` that of the last
-- attempt, and `failures` the lives that it lost.
function Trial.bot(t, number, skill, seed)
	t:start(Trial.level(number), { players = 0, bots = 1, skill = skill, seed = seed })
	local player = game.players()[1]
	local result = { seconds = 0, attempts = 0, failures = 0 }
	repeat
		local lives = player.lives
		local function count()
			result.failures += math.max(0, lives - player.lives)
			lives = player.lives
		end
		result.outcome = Trial.play(t, MOST_SECONDS - result.seconds, count)
		count()
		result.last = game.tick / 60
		result.seconds += result.last
		result.attempts += 1
		while game.outcome() == "lost" do
			t:step()
		end
	until result.outcome ~= "lost"
	return result
end

-- Whether a player wins who stands at the start and fires every so many ticks, for this many seconds at most.
function Trial.stand(t, number, rhythm, seed, seconds)
	t:start(Trial.level(number), { seed = seed })
	local due = 1 + seed * 7 % rhythm
	while game.outcome() == "running" and game.tick < seconds * 60 do
		if game.tick >= due then
			t:press(game.players()[1], "fire")
			due += rhythm
		end
		t:step(math.clamp(due - game.tick, 1, 60))
	end
	return game.outcome() == "won"
end

local function covers(hits, bichos)
	for _, bicho in bichos do
		if not table.find(hits, bicho) then
			return false
		end
	end
	return true
end

-- Lets a minute pass with no shot, and with any timed doors held open. Returns the spans of ticks in which a shot from
-- the spot takes the targets, and those in which `game.openings` finds one as good from anywhere within reach.
local function watch(t, player, spot, targets)
	local rating = math.max(game.rate_shot(targets), 1 / t:hud(player, "hits").value) - 1e-6
	local spans, began, running = {}, game.tick, nil
	player.can_fire, player.lives = false, 99
	for _, switch in game.bichos("switch") do
		switch:cancel("count_down")
	end
	for tick = 0, HORIZON do
		if #targets == 0 or not covers(game.would_hit(player, spot, 0), targets) then
			running = nil
		elseif running then
			running.last = tick
		else
			running = { first = tick, last = tick }
			table.insert(spans, running)
		end
		for _, opening in if tick % SEARCH == 0 then game.openings({ at_least = rating, to = SEARCH / 60 + 1 }) else {} do
			if game.tile_size == 0 or game.route(opening.pos, player.pos) then
				table.insert(spans, { first = opening.first - began, last = opening.last - began })
			end
		end
		t:step()
	end
	return spans
end

-- The longest opening, and the longest wait for one that lasts a quarter of a second, in seconds.
local function judge(spans)
	table.sort(spans, function(a, b)
		return a.first < b.first
	end)
	local open, wait, shut_at = 0, 0, 0
	for _, span in spans do
		open = math.max(open, span.last - span.first)
		if span.last - span.first >= OPEN then
			wait, shut_at = math.max(wait, span.first - shut_at), math.max(shut_at, span.last)
		end
	end
	return open / 60, math.max(wait, HORIZON - shut_at) / 60
end

-- The tick and the spot of each shot with which an expert spends a hit, in an attempt that wins.
local function winning_shots(t, start)
	start()
	local player, shots, left = game.players()[1], {}, game.props.max_hits
	while game.outcome() == "running" and game.tick < MOST_SECONDS * 60 do
		t:step()
		local now = t:hud(player, "hits").value
		if now < left then
			table.insert(shots, { tick = game.tick, spot = player.pos })
		elseif now > left then
			shots = {}
		end
		left = now
	end
	return if game.outcome() == "won" then shots else {}
end

-- For a level with limited hits: an expert solves it, and the match is played again up to each of its shots, to see
-- that shot's openings in the next minute. Returns the worst shot's longest opening and longest wait, in seconds.
function Trial.puzzle(t, number, seed)
	local function start()
		t:start(Trial.level(number), { players = 0, bots = 1, skill = "expert", seed = seed })
	end
	start()
	if (game.props.max_hits or 0) == 0 then
		return
	end
	local shots = winning_shots(t, start)
	local narrowest, longest = if #shots > 0 then math.huge else 0, 0
	for _, shot in shots do
		start()
		t:step(shot.tick - BEFORE)
		local player, targets = game.players()[1], {}
		for _, hit in game.would_hit(player, shot.spot, BEFORE / 60) do
			if hit:is("bicho") then
				table.insert(targets, hit)
			end
		end
		local open, wait = judge(watch(t, player, shot.spot, targets))
		narrowest, longest = math.min(narrowest, open), math.max(longest, wait)
	end
	return narrowest, longest
end

-- Declares the tests that every level of a world must pass.
function Trial.test_world(test, first)
	for number = first, first + 9 do
		test(`an expert bot wins level {number} alone`, function(t)
			assert(Trial.bot(t, number, "expert", 7).outcome == "won")
		end)

		test(`standing still and firing does not win level {number}`, function(t)
			assert(not Trial.stand(t, number, 31, 7, 60))
		end)
	end
end

return Trial
