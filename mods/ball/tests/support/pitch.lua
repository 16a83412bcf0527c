-- Sets up a match that is under way.
local Pitch = {}

Pitch.CENTRE = vec(640, 416)
Pitch.GOALS = { red = vec(58, 416), blue = vec(1222, 416) }
Pitch.KICK_OFF_TICKS = 121
Pitch.CHEER_TICKS = 151

-- Returns a red player and a blue one, both out of the way, and the ball.
function Pitch.start(t, level, props)
	t:start(level or "level_1", { players = 2, props = props })
	t:step(Pitch.KICK_OFF_TICKS)
	local red, blue = table.unpack(game.players())
	red.pos, blue.pos = vec(400, 130), vec(880, 700)
	return red, blue, game.bichos("ball")[1]
end

-- Puts the ball in the goal that this team defends.
function Pitch.concede(t, team)
	game.bichos("ball")[1].pos = Pitch.GOALS[team]
	t:step(2)
end

function Pitch.shoot(t, player, from)
	player.pos = from
	t:press(player, "fire")
	t:step(2)
end

return Pitch
