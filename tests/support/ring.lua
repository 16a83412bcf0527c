-- Stages fights on an empty field, for the tests of the PvP modes.
local Ring = {}

Ring.COUNTDOWN, Ring.RESPAWN, Ring.SHIELD, Ring.RELOAD, Ring.OUTCOME = 180, 120, 120, 30, 180
-- The reload after a shot that hits no enemy.
Ring.MISS = 120

function Ring.clear()
	for _, bicho in game.bichos() do
		bicho:destroy(true)
	end
end

-- Puts the living on a diagonal, where nobody is in line with anyone.
function Ring.spread()
	for index, player in game.players() do
		if player.alive then
			player.pos = vec(60, 60) * index
		end
	end
end

-- Starts a round with no bichos, and returns the players while the countdown runs.
function Ring.gather(t, mode, players, props)
	t:start("base:ffa_1", { mode = mode, players = players, props = props })
	Ring.clear()
	return table.unpack(game.players())
end

-- The same, once the countdown is over and the players are spread.
function Ring.open(t, mode, players, props)
	Ring.gather(t, mode, players, props)
	t:step(Ring.COUNTDOWN)
	Ring.spread()
	return table.unpack(game.players())
end

function Ring.fire(t, ...)
	for _, player in { ... } do
		t:press(player, "fire")
	end
	t:step(1)
end

-- Puts two players in line with each other and with nobody else.
function Ring.align(a, b)
	Ring.spread()
	a.pos, b.pos = vec(800, 700), vec(900, 700)
end

function Ring.shoot(t, shooter, victim)
	Ring.align(shooter, victim)
	Ring.fire(t, shooter)
end

-- Both fire at each other on one tick.
function Ring.trade(t, a, b)
	Ring.align(a, b)
	Ring.fire(t, a, b)
end

-- Spawns a bicho in line with the shooter alone, and shoots it.
function Ring.shoot_bicho(t, shooter, kind)
	Ring.spread()
	shooter.pos = vec(800, 700)
	local bicho = game.spawn(kind, { pos = vec(950, 700), vel = vec(0, 0) })
	Ring.fire(t, shooter)
	return bicho
end

-- Steps until the round is decided, for `ticks` at most, and returns the outcome.
function Ring.play_out(t, ticks)
	while game.outcome() == "running" and game.tick < ticks do
		t:step(60)
	end
	return game.outcome()
end

function Ring.in_line(a, b)
	return math.abs(a.x - b.x) < 20 or math.abs(a.y - b.y) < 20
end

return Ring
