-- Leaves one splitter in the level, and shoots it.
local function shoot_one(t, props)
	t:start("splitter:level_1")
	local player = game.players()[1]
	local others = game.bichos()
	local splitter = game.spawn("splitter", { pos = player.pos - vec(0, 300), props = props })
	for _, other in others do
		other:destroy()
	end
	t:press(player, "fire")
	t:step()
	return splitter
end

test("a splitter that is hit breaks into two reds", function(t)
	assert(not shoot_one(t).alive)
	assert(game.count("base:red") == 2)
end)

test("a spawn's props choose the number of pieces", function(t)
	shoot_one(t, { pieces = 5 })
	assert(game.count("base:red") == 5)
end)

test("the level is won only once the pieces are gone too", function(t)
	shoot_one(t)
	t:step(30)
	assert(game.outcome() == "running")
	local player = game.players()[1]
	for _, piece in game.bichos() do
		piece.pos, piece.vel = player.pos - vec(0, 300), vec(0, 0)
	end
	t:press(player, "fire")
	t:step()
	assert(game.outcome() == "won")
end)
