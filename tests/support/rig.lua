-- Sets up arenas in which a test decides exactly what each shot hits.
local Rig = {}

-- The ticks that reloading takes, and those from a hit to the end of its volley.
Rig.RELOAD, Rig.VOLLEY = 30, 18
-- A shot from NOWHERE hits nothing in a lane, nor anything at ASIDE.
Rig.NOWHERE, Rig.ASIDE = vec(60, 730), vec(980, 30)

-- Lanes are columns. What stands in one is hit from its post, and from no other post.
function Rig.lane(number)
	return vec(100 + 100 * number, 100)
end

function Rig.post(number)
	return vec(100 + 100 * number, 650)
end

function Rig.put(bichos, pos)
	for _, bicho in bichos do
		bicho.pos, bicho.vel = pos, vec(0, 0)
	end
end

-- Starts a level with its bichos standing aside, and returns the players.
function Rig.start(t, level, options)
	t:start(level, options)
	Rig.put(game.bichos(), Rig.ASIDE)
	return table.unpack(game.players())
end

function Rig.remove(bichos)
	for _, bicho in bichos do
		bicho:destroy(true)
	end
end

-- Starts an empty arena with no rules, and returns the players.
function Rig.sandbox(t, players)
	t:start("base:coop_01", { mode = "base:sandbox", players = players })
	Rig.remove(game.bichos())
	return table.unpack(game.players())
end

-- Starts an arena with no rules and one solid tile. Returns the player and the tile's centre.
function Rig.one_wall(t)
	t:start("base:ffa_2", { mode = "base:sandbox" })
	Rig.remove(game.bichos())
	game.set_tiles(game.size / 2, nil, game.size)
	local wall = (game.size / 2 // game.tile_size + vec(0.5, 0.5)) * game.tile_size
	game.set_tiles(wall, "base:wall")
	return game.players()[1], wall
end

-- Adds a bicho that stands still.
function Rig.add(type, pos)
	return game.spawn(type, { pos = pos, vel = vec(0, 0) })
end

-- Has a player fire from a spot on the next tick.
function Rig.aim(t, player, pos)
	player.pos = pos
	t:press(player, "fire")
end

function Rig.fire(t, player, pos)
	Rig.aim(t, player, pos)
	t:step()
end

-- Fires a shot that hits exactly these bichos.
function Rig.shoot(t, player, bichos)
	Rig.put(bichos, Rig.lane(1))
	Rig.fire(t, player, Rig.post(1))
end

function Rig.miss(t, player)
	Rig.fire(t, player, Rig.NOWHERE)
end

-- Steps until a condition holds, and returns the ticks that it took.
function Rig.await(t, most, condition)
	for ticks = 0, most do
		if condition() then
			return ticks
		end
		t:step()
	end
	error(`still waiting after {most} ticks`, 2)
end

-- Steps into the level that follows an outcome.
function Rig.next_level(t)
	assert(game.outcome() ~= "running")
	Rig.await(t, 200, function()
		return game.outcome() == "running"
	end)
end

-- A player goes to spectate and then joins again, which keeps their handle, lives and score.
function Rig.rejoin(t, player)
	t:spectate(player)
	t:spectate(player, false)
end

function Rig.equal(actual, expected)
	if actual ~= expected then
		error(`expected {expected}, got {actual}`, 2)
	end
end

return Rig
