-- The mode with no rules.
local Ring = require("ring")

local function open(t, players)
	t:start("base:ffa_1", { mode = "base:sandbox", players = players })
	Ring.clear()
	Ring.spread()
	return table.unpack(game.players())
end

test("the sandbox runs with no players and has no goal", function(t)
	open(t, 0)
	t:step(600)
	assert(game.goal == nil and game.outcome() == "running")
end)

test("the sandbox has no countdown, and its bichos do not return", function(t)
	local p = open(t, 1)
	assert(not Ring.shoot_bicho(t, p, "base:red").alive)
	t:step(1200)
	assert(game.count() == 0 and game.outcome() == "running")
end)

test("a player who joins the sandbox appears at once", function(t)
	open(t, 1)
	t:step(10)
	assert(t:join().alive)
end)

test("nobody dies or pays in the sandbox", function(t)
	local a, b = open(t, 2)
	local lives = a.lives
	Ring.shoot(t, a, b)
	t:step(Ring.RELOAD)
	Ring.shoot_bicho(t, a, "base:skull")
	game.spawn("base:fireball", { pos = a.pos })
	t:step(5)
	assert(a.alive and b.alive and a.lives == lives and b.lives == lives)
end)

test("sandbox bots move and shoot bichos", function(t)
	t:start("base:ffa_5", { mode = "base:sandbox", players = 0, bots = 2 })
	local bichos, from = game.count(), game.players()[1].pos
	t:step(1200)
	assert(game.count() < bichos and game.players()[1].pos ~= from)
end)

test("the lobby's bichos return", function(t)
	t:start("base:lobby")
	local p, all = game.players()[1], game.count()
	p.pos = game.bichos()[1].pos
	Ring.fire(t, p)
	assert(game.count() < all)
	t:step(180)
	assert(game.count() == all)
end)
