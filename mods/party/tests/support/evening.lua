-- Steers a party from scene to scene.
local Referee = require("base:referee")

local Evening = {}

Evening.CARD, Evening.CEREMONY = "party:interlude", "party:ceremony"

function Evening.start(t, options)
	options.playlist = "party:party"
	t:start(nil, options)
	return table.unpack(game.players())
end

-- Steps until something is so, and fails if that takes two minutes.
function Evening.wait(t, is_so)
	for _ = 1, 120 * 60 do
		if is_so() then
			return
		end
		t:step(1)
	end
	error(`still waiting in {game.level}`)
end

function Evening.leave_scene(t)
	local level = game.level
	Evening.wait(t, function()
		return game.level ~= level
	end)
end

function Evening.play_out(t)
	Evening.wait(t, function()
		return game.outcome() ~= "running"
	end)
end

-- Goes from a card to a game of one's own choice.
function Evening.enter(t, mode)
	assert(game.level == Evening.CARD)
	for index, round in game.playlist.rounds do
		if round.mode == mode then
			game.next_round(index, true)
			break
		end
	end
	Evening.leave_scene(t)
	assert(game.mode == mode)
end

-- Plays a free for all that ends with these scores, and goes on to the next scene.
function Evening.score(t, scores)
	Evening.enter(t, "base:ffa")
	for index, player in game.players() do
		player.score = scores[index] or 0
	end
	Referee.decide(Referee.scores(game.players()))
	Evening.leave_scene(t)
end

-- Plays games in which all are equal, and so earn 10 points and a first place.
function Evening.idle(t, games)
	for _ = 1, games do
		Evening.score(t, {})
	end
end

-- Everyone's points in the order that they joined, as the stage shows them.
function Evening.points()
	assert(game.mode == "party:stage")
	local points = {}
	for index, player in game.players() do
		points[index] = player.score
	end
	return table.concat(points, " ")
end

return Evening
