local Yard = require("yard")

test("a heart heals a wounded player by one, then moves", function(t)
	local a = Yard.duel(t)
	local heart = game.spawn("heart", { pos = a.pos })
	t:step()
	assert(a.health == 3 and heart.pos == a.pos)
	a.health = 1
	t:step()
	assert(a.health == 2 and heart.pos ~= a.pos)
end)

test("a saw cuts whoever it touches", function(t)
	local a = Yard.duel(t)
	game.spawn("saw", { pos = a.pos - vec(0, 20) })
	t:step(10)
	assert(a.health == 2 and not a.can_move)
end)

test("a struck saw kills for the one who struck it, until it slows", function(t)
	local a, b = Yard.duel(t)
	b.pos, b.health = a.pos + vec(250, 0), 1
	local saw = game.spawn("saw", { pos = a.pos + vec(50, 0) })
	Yard.swing(t, a)
	t:step(30)
	assert(not b.alive and a.score == 1)
	t:step(90)
	assert(saw.owner == nil and math.abs(vector.magnitude(saw.vel) - 80) < 1)
end)
