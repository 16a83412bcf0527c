-- Free for all.
local Ring = require("ring")

test("the first to 20 kills wins, score counts them, and lives are not counted", function(t)
	local a, b = Ring.open(t, "ffa", 2)
	local lives = b.lives
	for kills = 1, 20 do
		assert(game.outcome() == "running")
		Ring.shoot(t, a, b)
		assert(a.score == kills and b.score == 0 and b.lives == lives)
		t:step(if kills < 20 then Ring.RESPAWN + Ring.SHIELD else 0)
	end
	assert(game.outcome() == "won" and t:winner() == a)
end)

test("one shot kills every player in line, and each counts", function(t)
	local a, b, c = Ring.open(t, "ffa", 3)
	a.pos, b.pos, c.pos = vec(500, 400), vec(100, 400), vec(500, 700)
	Ring.fire(t, a)
	assert(a.alive and a.score == 2)
end)

test("two who reach the limit on one tick draw", function(t)
	local a, b = Ring.open(t, "ffa", 2)
	a.score, b.score = 19, 19
	Ring.trade(t, a, b)
	assert(game.outcome() == "draw")
end)

test("a player killed by two on one tick dies once", function(t)
	local a, b, c = Ring.open(t, "ffa", 3)
	a.pos, b.pos, c.pos = vec(100, 400), vec(500, 700), vec(500, 400)
	Ring.fire(t, a, b)
	assert(not c.alive and a.score + b.score == 1)
end)

test("with round_seconds at 0 there is no clock", function(t)
	local a = Ring.open(t, "ffa", 2, { round_seconds = 0 })
	assert(t:hud(a, "clock") == nil)
	assert(Ring.play_out(t, 20000) == "running")
end)
