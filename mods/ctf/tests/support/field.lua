-- Sets up the first level for a test.
local Field = {}

-- Starts a round, keeps the flags and the bichos of type `keep`, and waits out the countdown. Returns the players.
function Field.open(t, players, keep, props)
	t:start("ctf:level_1", { players = players, props = props })
	for _, bicho in game.bichos() do
		if not (bicho:is("flag") or bicho.type == keep) then
			bicho:destroy(true)
		end
	end
	for index, player in game.players() do
		player.pos = vec(if player.team == "red" then 40 else 984, 40 * index)
	end
	t:step(180)
	return table.unpack(game.players())
end

-- The red flag and the blue.
function Field.flags()
	return game.bichos("ctf:red_flag")[1], game.bichos("ctf:blue_flag")[1]
end

function Field.touch(t, player, thing)
	player.pos = thing.pos
	t:step(1)
end

function Field.points(t)
	return t:hud(game.players()[1], "captures").text
end

return Field
