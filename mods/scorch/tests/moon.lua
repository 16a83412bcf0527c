local Range = require("scorch:range")

local CENTRE = vec(720, 480)

test("ships turn", function(t)
	local ship = Range.battle(t, "level_2")
	assert(ship.avatar == "scorch:ship")
	ship.aim = 90
	t:hold(ship, "right")
	t:step(20)
	Range.close(ship.aim, 160, 2)
end)

test("ships thrust ahead, and coast afterwards", function(t)
	local ship = Range.space(t)
	ship.aim = 90
	t:hold(ship, "up")
	t:step(30)
	t:release(ship, "up")
	Range.close(ship.vel.y, 130, 5)
	t:step(60)
	Range.close(ship.vel.y, 130, 5)
	Range.close(ship.vel.x, 0, 1)
end)

test("ships fire ahead", function(t)
	local ship = Range.battle(t, "level_2")
	Range.park(ship, vec(200, 200), 30)
	local shell = Range.fire(t, ship)
	Range.close(game.angle(shell.vel - ship.vel), 30, 1)
end)

test("the Moon pulls ships and shots toward its centre", function(t)
	local ship, other = Range.battle(t, "level_2")
	other:remove()
	for angle = 10, 350, 85 do
		Range.park(ship, CENTRE - game.heading(angle) * 300)
		local shell = game.spawn("scorch:shell", { pos = CENTRE - game.heading(angle) * 400 })
		t:step(20)
		Range.close(game.angle(ship.vel), angle, 2)
		Range.close(game.angle(shell.vel), angle, 2)
		assert(vector.magnitude(ship.vel) > vector.magnitude(shell.vel))
		shell:destroy()
	end
end)

test("ships start in orbit around the Moon", function(t)
	local ship = Range.battle(t, "level_2")
	local from = ship.pos - CENTRE
	t:step(600)
	Range.close(vector.magnitude(ship.pos - CENTRE), vector.magnitude(from), 12)
	assert(vector.dot(ship.pos - CENTRE, from) < 0 and ship.health == 100)
end)

test("a hard landing hurts, and a gentle one does not", function(t)
	local hard, gentle = Range.battle(t, "level_2")
	Range.park(hard, CENTRE - vec(0, 200))
	Range.park(gentle, CENTRE + vec(0, 200))
	hard.vel = vec(0, 235)
	t:step(90)
	assert(hard.health < 100 and gentle.health == 100)
end)
