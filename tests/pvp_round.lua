-- What all the PvP modes share: the countdown, death, respawning and shields.
local Ring = require("ring")

for _, mode in { "ffa", "team", "duel" } do
	test(`{mode} opens with a 3 s countdown box, during which players move but do not fire`, function(t)
		local a, b = Ring.gather(t, mode, 2)
		local box, from = t:hud(a, "countdown"), a.pos
		assert(box.boxed and box.countdown == 180)
		t:hold(a, "right")
		t:step(10)
		t:release(a, "right")
		assert(a.pos == from + vec(40, 0))
		t:step(169)
		Ring.shoot(t, a, b)
		assert(b.alive and a.loaded and t:hud(a, "countdown") == nil)
		Ring.shoot(t, a, b)
		assert(a.score == 1)
	end)

	test(`in {mode} two players can kill each other`, function(t)
		local a, b = Ring.open(t, mode, 2)
		Ring.trade(t, a, b)
		assert(a.score == 1 and b.score == 1)
		assert(if mode == "ffa" then not a.alive and not b.alive else a.lives == 2 and b.lives == 2)
	end)

	test(`{mode} names its winner, and 3 s later starts the next round afresh`, function(t)
		local a, b = Ring.open(t, mode, 2, if mode == "ffa" then { kills = 1 } else { lives = 1 })
		Ring.shoot(t, a, b)
		assert(game.outcome() == "won" and t:winner() == (a.team or a))
		t:step(Ring.OUTCOME - 1)
		assert(game.outcome() == "won")
		t:step(2)
		assert(game.outcome() == "running" and t:hud(a, "countdown"))
		assert(a.alive and b.alive and a.score == 0 and a.lives == b.lives)
	end)

	test(`{mode} is a draw when the clock runs out with equal scores`, function(t)
		local a = Ring.open(t, mode, 2, { round_seconds = 10 })
		assert(t:hud(a, "clock").countdown == 600)
		t:step(599 - game.tick)
		assert(game.outcome() == "running")
		t:step(1)
		assert(game.outcome() == "draw")
	end)

	test(`in {mode} the leader wins when the clock runs out`, function(t)
		local a, b = Ring.open(t, mode, 2, { round_seconds = 10 })
		Ring.shoot(t, b, a)
		t:step(600 - game.tick)
		assert(game.outcome() == "won" and t:winner() == (b.team or b))
	end)

	test(`{mode} stays running with too few players`, function(t)
		for players = 0, 1 do
			Ring.open(t, mode, players, { round_seconds = 5 })
			t:step(900)
			assert(game.outcome() == "running" and game.tick == 1080)
		end
	end)

	test(`in {mode} a lone player never runs out of lives`, function(t)
		local a = Ring.open(t, mode, 1)
		for _ = 1, 4 do
			Ring.shoot_bicho(t, a, "base:skull"):destroy()
			t:step(Ring.COUNTDOWN)
			assert(a.alive and game.outcome() == "running")
		end
	end)

	test(`{mode} goes on when a dead player leaves`, function(t)
		local a, b = Ring.open(t, mode, 4)
		Ring.shoot(t, a, b)
		t:leave(b)
		t:step(600)
		assert(a.alive and game.outcome() == "running")
	end)
end

test("one hit kills, and the player respawns after 2 s", function(t)
	local a, b = Ring.open(t, "ffa", 2)
	Ring.shoot(t, a, b)
	t:step(119)
	assert(not b.alive)
	t:step(1)
	assert(b.alive and b.can_fire)
end)

test("a respawn is away from enemies and hazards, and out of their lines", function(t)
	local a, b, c = Ring.open(t, "ffa", 3, { kills = 1000 })
	local skull = game.spawn("base:skull", { pos = vec(500, 300) })
	for _ = 1, 30 do
		Ring.shoot(t, a, b)
		t:step(Ring.RESPAWN)
		for _, enemy in { a, c } do
			assert(vector.magnitude(b.pos - enemy.pos) > 200 and not table.find(game.would_hit(enemy), b))
		end
		assert(vector.magnitude(b.pos - skull.pos) > 100)
		t:step(Ring.SHIELD)
	end
end)

test("nobody respawns in a pocket that walls seal off", function(t)
	t:start("base:ffa_2", { players = 2 })
	local a, b = table.unpack(game.players())
	game.set_tiles(vec(528, 384), "base:wall", vec(32, 768))
	for _ = 1, 20 do
		b:kill()
		t:step(Ring.RESPAWN)
		assert(b.alive and game.path(b.pos, a.pos, 32))
	end
end)

test("a respawned player is shielded for 2 s", function(t)
	local a, b, c = Ring.open(t, "ffa", 3)
	Ring.shoot(t, a, b)
	t:step(Ring.RESPAWN + 119)
	assert(b.aura)
	Ring.shoot(t, a, b)
	assert(b.alive and not b.aura)
	Ring.shoot(t, c, b)
	assert(not b.alive)
end)

test("firing ends the shield", function(t)
	local a, b = Ring.open(t, "ffa", 2)
	Ring.shoot(t, a, b)
	t:step(Ring.RESPAWN)
	Ring.spread()
	Ring.fire(t, b)
	assert(not b.aura)
	Ring.shoot(t, a, b)
	assert(not b.alive)
end)

test("a shield lasts through the tick of its owner's shot, whoever joined first", function(t)
	for first = 1, 2 do
		local players = { Ring.open(t, "ffa", 2) }
		local shielded, other = players[first], players[3 - first]
		Ring.shoot(t, other, shielded)
		t:step(Ring.RESPAWN)
		Ring.trade(t, shielded, other)
		assert(shielded.alive and not other.alive)
	end
end)

test("a player who joins a round in progress enters shielded", function(t)
	Ring.open(t, "ffa", 2)
	local late = t:join()
	assert(late.alive and late.aura and late.can_fire and late.score == 0)
end)

test("a player who joins during the countdown waits for it too", function(t)
	Ring.gather(t, "ffa", 2)
	t:step(60)
	local late = t:join()
	assert(not late.can_fire)
	t:step(120)
	assert(late.can_fire)
end)

test("nobody is hurt once the round is decided", function(t)
	local a, b, c = Ring.open(t, "ffa", 3, { kills = 1 })
	Ring.shoot(t, a, b)
	Ring.shoot(t, c, a)
	assert(a.alive and c.score == 0)
end)

test("a death and a respawn send no chat or pop-up", function(t)
	local a, b = Ring.open(t, "ffa", 2)
	t:seen()
	Ring.shoot(t, a, b)
	t:step(Ring.RESPAWN + Ring.SHIELD)
	for _, seen in t:seen() do
		assert(seen == "base:shot" or seen == "base:explode", seen)
	end
end)
