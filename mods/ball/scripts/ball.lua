--!strict
-- The engine moves the ball. This notes who of each team played it last, and frees it when it is stuck.
local Ball = {}

local DEAD_SECONDS = 5
local DEAD_DISTANCE = 8 -- In px. A ball that moves less in a second is still.

function Ball.on_spawn(ball: Bicho)
	ball:after(1, "check", ball.pos, ball.pos, 0)
end

function Ball.check(ball: Bicho, home: vector, was: vector, still: number)
	still = if vector.magnitude(ball.pos - was) < DEAD_DISTANCE and was ~= home then still + 1 else 0
	if still >= DEAD_SECONDS then
		ball.pos, ball.vel = home, vector.zero
		game.effect("appear", ball)
	end
	ball:after(1, "check", home, ball.pos, still)
end

function Ball.on_touch(ball: Bicho, other: Entity)
	local team = (other :: Player).team
	if team then
		ball.data[team] = other
	end
end

function Ball.on_hit(ball: Bicho, shot: Shot)
	Ball.on_touch(ball, shot.player)
	game.effect("kick", ball)
end

function Ball.on_enter(ball: Bicho, zone: string)
	game.emit("ball_entered", ball, zone)
end

return Ball
