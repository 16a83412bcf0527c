local Records = require("race:records")
local Track = require("track")

-- Someone visits, runs the course in about this many seconds, and leaves. Returns the HUD's verdict.
local function visit(t, name, key, seconds)
	local player = t:join(nil, { name = name, key = key })
	Track.finish(t, player, seconds)
	local best, result = Records.best(player), t:hud(player, "result")
	t:leave(player)
	return best, result and result.column[1].text
end

local function open(t)
	return Track.open(t, { props = { closing_seconds = 600, round_seconds = 600 } })
end

test("a time reads as minutes, seconds and hundredths", function()
	assert(Records.format(0) == "0:00.00" and Records.format(3600 + 7 * 60 + 3) == "1:07.05")
end)

test("a best time is kept for the person, under any name, and only a faster one replaces it", function(t)
	open(t)
	local first, verdict = visit(t, "Ana", "k1", 5)
	assert(verdict == "New record!")
	assert(visit(t, "Anita", "k1", 6).time == first.time)
	local better = visit(t, "Anita", "k1", 4)
	assert(better.time == first.time - 60 and better.name == "Anita")
	local other, second = visit(t, "Anita", "k2", 9)
	assert(other.time > first.time and second == "Your best yet!" and Records.record().time == better.time)
end)

test("a gate shows the gain on one's best run", function(t)
	open(t)
	visit(t, "Ana", "k1", 5)
	local player = t:join(nil, { key = "k1" })
	t:step(210)
	Track.visit(t, player, 1)
	assert(t:hud(player, "note").text == "-1.50")
end)

test("/top lists the five fastest, and one's own place", function(t)
	local player = open(t)
	t:chat(player, "/top")
	assert(Track.told(t:seen(player), "Nobody has finished"))
	for seconds = 6, 1, -1 do
		visit(t, `Runner{seconds}`, `k{seconds}`, seconds)
	end
	Track.finish(t, player)
	t:seen(player)
	t:chat(player, "/top")
	local lines = t:seen(player)
	assert(Track.told(lines, "^1%. Runner1  0:01") and Track.told(lines, "^5%. Runner5"))
	assert(not Track.told(lines, "Runner6") and Track.told(lines, "^7%. "))
end)

test("a bot's time is never saved", function(t)
	local bot = Track.open(t, { players = 0, bots = 1 })
	Track.finish(t, bot)
	assert(bot.score == 10 and next(game.saved()) == nil)
end)

test("the record's ghost runs the next race as it was run", function(t)
	local player = Track.open(t)
	t:hold(player, "right")
	t:step(60)
	local there = player.pos
	t:step(30)
	Track.finish(t, player)
	t:leave(player)
	t:join()
	t:step(241)
	local ghost = game.bichos("race:ghost")[1]
	assert(vector.magnitude(ghost.pos - there) < 12)
	t:step(60)
	assert(not ghost.alive)
end)
