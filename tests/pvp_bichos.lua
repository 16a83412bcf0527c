-- What bichos do in the PvP modes: power-ups, returning, fireballs and skulls.
local Ring = require("ring")

local function take(t, player, kind)
	assert(not Ring.shoot_bicho(t, player, kind).alive)
	t:step(Ring.MISS)
end

local function open(t, mode)
	return Ring.open(t, mode or "ffa", 2, { return_seconds = 3600 })
end

test("red gives a shield that stops one hit", function(t)
	local a, b = open(t)
	take(t, a, "base:red")
	t:step(600)
	assert(a.aura)
	Ring.shoot(t, b, a)
	assert(a.alive and b.score == 0)
	t:step(Ring.RELOAD)
	Ring.shoot(t, b, a)
	assert(not a.alive)
end)

test("blue gives speed", function(t)
	local a = open(t)
	take(t, a, "base:blue")
	a.pos = vec(100, 400)
	t:hold(a, "right")
	t:step(60)
	assert(a.pos == vec(400, 400) and t:hud(a, "power_speed"))
end)

test("green gives faster reloading", function(t)
	local a, b = open(t)
	take(t, a, "base:green")
	Ring.fire(t, a)
	t:step(96)
	Ring.shoot(t, a, b)
	assert(not b.alive)
end)

test("yellow gives wider beams", function(t)
	local a, b = open(t)
	take(t, a, "base:yellow")
	a.pos, b.pos = vec(100, 400), vec(500, 427)
	Ring.fire(t, a)
	assert(not b.alive)
end)

test("a second power of a kind adds nothing", function(t)
	local a = open(t)
	take(t, a, "base:blue")
	take(t, a, "base:blue")
	assert(a.speed == 300)
end)

test("powers last until death", function(t)
	local a, b = open(t)
	for _, kind in { "base:red", "base:blue", "base:green", "base:yellow" } do
		take(t, a, kind)
	end
	t:step(3600)
	assert(a.aura and a.speed > 240 and a.reload < 0.5 and a.beam_width > 8)
	a:kill()
	assert(not t:hud(a, "power_speed"))
	t:step(Ring.RESPAWN + Ring.SHIELD)
	assert(a.speed == 240 and a.reload == 0.5 and a.beam_width == 8)
	Ring.shoot(t, b, a)
	assert(not a.alive)
end)

test("a shooter who dies on the same tick gains nothing", function(t)
	local a, b = open(t)
	game.spawn("base:blue", { pos = vec(700, 700) })
	Ring.trade(t, a, b)
	t:step(Ring.RESPAWN)
	assert(a.speed == 240 and b.speed == 240 and not t:hud(a, "power_speed") and not t:hud(b, "power_speed"))
end)

test("shot bichos return after 5 s, flying as they flew", function(t)
	for _, kind in { "base:red", "base:blue", "base:green", "base:yellow", "base:fireball" } do
		local a = Ring.open(t, "ffa", 2)
		game.spawn(kind, { pos = vec(700, a.pos.y), vel = vec(120, 0) })
		Ring.fire(t, a)
		t:step(299)
		assert(game.count() == 0)
		t:step(1)
		assert(game.count() == 1 and game.bichos(kind)[1].vel == vec(120, 0))
	end
end)

test("a fireball does not return onto a player", function(t)
	local a = Ring.open(t, "ffa", 2)
	Ring.shoot_bicho(t, a, "base:fireball")
	a.pos = vec(950, 700)
	t:step(600)
	assert(a.alive and game.count() == 0)
	a.pos = vec(500, 400)
	t:step(30)
	assert(game.count() == 1)
end)

test("a swarm of 10,000 keeps its number", function(t)
	local a = Ring.open(t, "ffa", 2)
	for _ = 1, 10000 do
		game.spawn("base:green", { pos = game.random_place(40), vel = game.random_heading() * 100 })
	end
	a.pos = vec(500, 400)
	Ring.fire(t, a)
	assert(game.count() < 9500)
	t:step(300)
	assert(game.count() == 10000)
end)

for _, kind in { "base:fireball", "base:skull" } do
	test(`touching {kind} costs a life, and protection follows`, function(t)
		local a, b = open(t, "team")
		local hazard = game.spawn(kind, { pos = a.pos })
		t:step(1)
		assert(a.lives == 2 and b.score == 0 and hazard.alive)
		t:step(Ring.RESPAWN)
		a.pos = hazard.pos
		t:step(120)
		assert(a.lives == 2)
		t:step(1)
		assert(a.lives == 1)
	end)
end

test("hazards are harmless during the countdown", function(t)
	local a = Ring.gather(t, "duel", 2)
	game.spawn("base:fireball", { pos = a.pos })
	t:step(Ring.COUNTDOWN - 1)
	assert(a.lives == 3)
end)

test("red's shield stops a passing fireball", function(t)
	local a = open(t)
	take(t, a, "base:red")
	game.spawn("base:fireball", { pos = a.pos, vel = vec(0, -200) })
	t:step(60)
	assert(a.alive and not a.aura)
end)

test("a skull survives a shot, which costs the shooter a life even when shielded", function(t)
	local a, b = open(t, "team")
	for lives = 2, 1, -1 do
		local skull = Ring.shoot_bicho(t, a, "base:skull")
		assert(skull.alive and a.lives == lives and not a.alive and b.score == 0)
		skull:destroy()
		t:step(Ring.RESPAWN)
	end
end)

test("a shot costs one life, however many skulls it hits", function(t)
	for _, mode in { "team", "duel" } do
		local a = open(t, mode)
		game.spawn("base:skull", { pos = vec(600, 700) })
		Ring.shoot_bicho(t, a, "base:skull")
		assert(a.lives == 2)
	end
end)
