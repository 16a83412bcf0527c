local Range = require("scorch:range")

local function rock(kind, pos)
	return game.spawn(`scorch:asteroid_{kind}`, { pos = pos, vel = vec(0, 0) })
end

test("free space has asteroids, and no pull but theirs", function(t)
	Range.battle(t, "level_3")
	assert(game.count("asteroid") == 7)
	Range.space(t)
	assert(game.gravity(vec(500, 300)) == vec(0, 0))
end)

for kind, piece in { giant = "large", large = "small", small = "pebble" } do
	test(`a {kind} asteroid splits in two when shot`, function(t)
		local ship, other = Range.space(t)
		Range.park(other, vec(1200, 100))
		local asteroid = rock(kind, vec(560, 480))
		for _ = 1, if kind == "giant" then 4 else 1 do
			assert(asteroid.alive)
			Range.park(ship, vec(300, 480))
			Range.fire(t, ship)
			t:step(56)
		end
		assert(not asteroid.alive and game.count(`scorch:asteroid_{piece}`) == 2)
	end)
end

test("a pebble crumbles away when shot", function(t)
	local ship = Range.space(t)
	rock("pebble", vec(450, 480))
	Range.fire(t, ship)
	Range.settle(t)
	assert(game.count("asteroid") == 0)
end)

test("only bodies above the mass threshold attract", function(t)
	for kind, attracts in { giant = true, large = true, small = false, pebble = false } do
		local ship = Range.space(t)
		local asteroid = rock(kind, vec(300, 280))
		local shell = game.spawn("scorch:shell", { pos = vec(100, 280) })
		t:step(30)
		assert((asteroid.size.x > 64) == attracts)
		assert((ship.vel.y < 0) == attracts and (shell.vel.x > 0) == attracts, kind)
	end
end)

test("they attract by the inverse square, in proportion to their mass", function(t)
	Range.space(t)
	local at = vec(900, 300)
	local giant = rock("giant", at)
	t:step(Range.PULL_TICKS)
	local near, far = game.gravity(at - vec(150, 0)).x, game.gravity(at - vec(300, 0)).x
	Range.close(near / far, 4, 0.05)
	giant:destroy(true)
	for _, piece in game.bichos("asteroid") do
		piece.pos, piece.vel = at, vec(0, 0)
	end
	t:step(Range.PULL_TICKS)
	Range.close(near / (game.gravity(at - vec(150, 0)).x / 2), (130 / 82) ^ 2, 0.05)
end)

test("an asteroid knocks a ship back, and hurts it once", function(t)
	local ship = Range.space(t)
	rock("large", vec(400, 480))
	ship.vel = vec(120, 0)
	t:step(50)
	assert(ship.vel.x < 0 and ship.health == 85)
end)

test("a new giant drifts into an empty field", function(t)
	Range.space(t)
	Range.until_true(t, 2400, function()
		return game.count("scorch:asteroid_giant") == 1
	end)
end)
