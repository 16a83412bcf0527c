local Yard = require("yard")

test("players walk in any direction at one speed, and face the way they walk", function(t)
	local ways = {
		[0] = { "right" },
		[45] = { "right", "down" },
		[90] = { "down" },
		[135] = { "left", "down" },
		[180] = { "left" },
		[225] = { "left", "up" },
		[270] = { "up" },
		[315] = { "right", "up" },
	}
	for angle, keys in ways do
		local a, b = Yard.duel(t)
		b:remove()
		for _, key in keys do
			t:hold(a, key)
		end
		t:step(15)
		assert(vector.magnitude(a.pos - Yard.SPOT - game.heading(angle) * 55) < 1, `at {angle} degrees`)
		assert(vector.dot(game.heading(a.aim), game.heading(angle)) > 0.999)
	end
end)

test("walls stop a player", function(t)
	local a = Yard.duel(t)
	t:hold(a, "up")
	t:step(90)
	assert(math.abs(a.pos.y - 144) < 1)
end)

test("a swing strikes what is in front", function(t)
	local a, b = Yard.duel(t)
	Yard.swing(t, a)
	assert(b.health == 2 and a.health == 3)
end)

test("a swing spares what is behind, beside or out of reach", function(t)
	for _, offset in { vec(-50, 0), vec(-5, 60), vec(110, 0) } do
		local a, b = Yard.duel(t)
		b.pos = a.pos + offset
		Yard.swing(t, a)
		assert(b.health == 3)
	end
end)

test("a wall blocks a swing", function(t)
	local a, b = Yard.duel(t)
	a.pos, b.pos = vec(143, 320), vec(209, 320)
	Yard.swing(t, a)
	assert(b.health == 3)
end)

test("a swing lasts 1 s", function(t)
	local a, b = Yard.duel(t)
	b.pos = a.pos - vec(50, 0)
	Yard.swing(t, a)
	b.pos = a.pos + vec(50, 0)
	for _ = 1, 59 do
		Yard.swing(t, a)
	end
	assert(b.health == 3)
	Yard.swing(t, a)
	assert(b.health == 2)
end)

test("a player who is struck cannot walk for 1 s", function(t)
	local a, b = Yard.duel(t, { knockback = 0 })
	Yard.swing(t, a)
	local struck_at = b.pos
	t:hold(b, "right")
	t:step(60)
	assert(b.pos == struck_at)
	t:step()
	assert(b.pos.x > struck_at.x)
end)

test("a player who is struck cannot swing for 1 s", function(t)
	local a, b = Yard.duel(t, { knockback = 0 })
	Yard.swing(t, a)
	for _ = 1, 60 do
		Yard.swing(t, b)
	end
	assert(a.health == 3)
	Yard.swing(t, b)
	assert(a.health == 2)
end)

test("a player who is hurt cannot be struck again", function(t)
	local a, b = Yard.duel(t)
	Yard.swing(t, a)
	assert(not b:damage(1, a) and b.health == 2)
end)

test("a blow throws its victim out of reach", function(t)
	local a, b = Yard.duel(t)
	Yard.swing(t, a)
	t:step(60)
	assert(b.pos.x > a.pos.x + 110)
end)

test("two swings on one tick both land", function(t)
	local a, b = Yard.duel(t)
	a.health, b.health = 1, 1
	t:press(b, "fire")
	Yard.swing(t, a)
	assert(a.score == 1 and b.score == 1)
end)

test("the last blow scores, and its victim returns whole after 2 s", function(t)
	local a, b = Yard.duel(t)
	b.health = 1
	Yard.swing(t, a)
	t:step(119)
	assert(a.score == 1 and not b.alive)
	t:step()
	assert(b.alive and b.health == 3 and b.can_move and b.can_fire and not b.aura)
end)

test("ten kills win the round, and the next starts from nothing", function(t)
	local a, b = Yard.duel(t)
	a.score, b.health = 9, 1
	Yard.swing(t, a)
	assert(t:winner() == a)
	t:step(200)
	assert(game.outcome() == "running" and a.score == 0 and b.alive)
end)

test("players join a round in progress, and may leave while hurt or dead", function(t)
	local a, b = Yard.duel(t)
	local late = t:join()
	assert(late.alive)
	b:damage(1, a)
	late:damage(3, a)
	t:leave(b)
	t:leave(late)
	t:step(180)
	assert(#game.players() == 1)
end)
