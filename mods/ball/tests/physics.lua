local Pitch = require("pitch")

test("a beam pushes the ball away, and drag stops it short of the goal", function(t)
	local red, _, ball = Pitch.start(t)
	Pitch.shoot(t, red, ball.pos - vec(200, 0))
	assert(ball.vel.x > 350 and math.abs(ball.vel.y) < 1)
	t:step(360)
	assert(ball.alive and ball.pos.x > 1000 and vector.magnitude(ball.vel) < 10)
end)

test("a beam that clips the ball spins it, and its path bends", function(t)
	local red, _, ball = Pitch.start(t)
	Pitch.shoot(t, red, ball.pos - vec(200, 14))
	local heading = vector.normalize(ball.vel)
	assert(ball.spin ~= 0)
	t:step(60)
	assert(vector.dot(heading, vector.normalize(ball.vel)) < math.cos(math.rad(5)))
end)

test("a beam shoves a player and does no harm", function(t)
	local red, blue = Pitch.start(t)
	blue.pos = vec(600, 200)
	Pitch.shoot(t, red, vec(400, 200))
	t:step(30)
	assert(blue.alive and blue.pos.x > 605)
end)

test("a dash strikes the ball harder than a run", function(t)
	local function strike(dash)
		local red, _, ball = Pitch.start(t)
		red.pos = ball.pos - vec(80, 0)
		t:hold(red, "right")
		if dash then
			t:press(red, "dash")
		end
		t:step(20)
		return ball.vel.x
	end
	assert(strike(true) > 1.5 * strike(false))
end)

test("the ball slides further on ice", function(t)
	local function roll(level)
		local _, _, ball = Pitch.start(t, level)
		ball.vel = vec(120, 0)
		t:step(300)
		return ball.pos.x - Pitch.CENTRE.x
	end
	assert(roll("level_2") > 2 * roll("level_1"))
end)

test("a bumper stays put, and returns the ball faster than it came", function(t)
	local _, _, ball = Pitch.start(t, "level_3")
	local bumper = game.nearest(vec(784, 512), "bumper")
	ball.pos, ball.vel = vec(660, 512), vec(250, 0)
	while ball.vel.x > 0 and game.tick < 300 do
		t:step()
	end
	t:step(3)
	assert(ball.vel.x < -250 and bumper.pos == vec(784, 512))
end)

test("a mirror turns a beam on to the ball", function(t)
	local red, _, ball = Pitch.start(t, "level_4")
	ball.pos = vec(1072, 330)
	Pitch.shoot(t, red, vec(900, 176))
	assert(ball.vel.y > 350)
end)
