local Range = require("scorch:range")

test("on Earth, sixteen tanks start on the ground and apart", function(t)
	Range.battle(t, "level_1", 16)
	for _, tank in game.players() do
		assert(tank.avatar == "scorch:tank" and tank.health == 100)
		assert(game.is_free(tank.pos, 26) and not game.is_free(tank.pos + vec(0, 4), 28))
		assert(#game.near(tank.pos, 10, "player") == 1)
	end
end)

test("tanks drive over the terrain, uphill and down", function(t)
	local tank = Range.battle(t, "level_1")
	local top = game.raycast(vec(100, 10), vec(100, 950))
	Range.park(tank, top - vec(0, 36), 315)
	t:hold(tank, "right")
	local climbed, sank = 0, 0
	for _ = 1, 30 do
		local before = tank.pos.y
		t:step(30)
		climbed += math.max(before - tank.pos.y, 0)
		sank += math.max(tank.pos.y - before, 0)
	end
	assert(tank.pos.x > 1100 and climbed > 50 and sank > 50 and tank.health == 100)
end)

test("tanks aim a turret, and the shot leaves along it", function(t)
	local tank = Range.earth(t)
	t:hold(tank, "up")
	t:step(30)
	t:release(tank, "up")
	Range.close(tank.aim, 285, 2)
	Range.close(game.angle(Range.fire(t, tank).vel), tank.aim, 1)
	t:hold(tank, "down")
	t:step(30)
	Range.close(tank.aim, 315, 2)
end)

test("shots destroy the terrain", function(t)
	local tank = Range.earth(t)
	local landing = game.trajectory("scorch:shell", tank.pos, game.heading(315) * 450, 4)
	local below = vec(landing[#landing].x + 10, Range.GROUND + 9)
	assert(game.tile(below))
	Range.fire(t, tank)
	Range.settle(t)
	assert(game.tile(below) == nil and game.tile(below + vec(0, 60)))
end)

test("a tank falls when the ground under it goes, and a long fall hurts", function(t)
	local tank = Range.earth(t)
	game.set_tiles(vec(200, 795), nil, vec(90, 150))
	t:step(90)
	Range.close(tank.pos.y, Range.TANK_Y + 150, 3)
	assert(tank.health < 100)
end)

test("nothing digs or replaces bedrock", function(t)
	Range.earth(t)
	for _, shot in { "scorch:clod", "scorch:nuke" } do
		game.spawn(shot, { pos = vec(700, 920) }):send("detonate")
		assert(game.tile(vec(700, 940)) == "scorch:bedrock")
	end
end)

test("gravity on Earth is uniform and downward", function(t)
	Range.earth(t)
	for _, pos in { vec(50, 50), vec(720, 300), vec(1400, 500) } do
		local shell = game.spawn("scorch:shell", { pos = pos, vel = vec(0, 0) })
		t:step(30)
		assert(shell.vel.x == 0)
		Range.close(shell.vel.y, 100, 1)
	end
end)

test("a shot carries the momentum of whoever fired it", function(t)
	local tank = Range.earth(t)
	tank.aim = 270
	t:hold(tank, "right")
	t:step(60)
	assert(tank.vel.x > 60)
	Range.close(Range.fire(t, tank).vel.x, tank.vel.x, 2)
end)

test("a soft shot has 65% of the speed", function(t)
	local tank = Range.earth(t)
	Range.close(vector.magnitude(Range.fire(t, tank).vel), 450, 2)
	t:hold(tank, "soft")
	t:step(60)
	Range.close(vector.magnitude(Range.fire(t, tank).vel), 292.5, 2)
end)
