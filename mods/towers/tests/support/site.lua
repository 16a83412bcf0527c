-- Plays the first level through a player's own inputs.
local Site = {}

-- Starts it with plenty of gold and no wave for an hour. Returns the players.
function Site.open(t, props, players)
	local all = { gold = 1000, first_seconds = 3600 }
	for key, value in props or {} do
		all[key] = value
	end
	t:start("towers:level_1", { players = players, props = all })
	t:step(1)
	return table.unpack(game.players())
end

function Site.square(column, row)
	return vec(column + 0.5, row + 0.5) * game.tile_size
end

function Site.click(t, player, pos)
	t:point(player, pos)
	t:press(player, "fire")
	t:step(2)
end

function Site.button(t, player, button)
	local pressed = t:button(player, button)
	t:step(1)
	return pressed
end

-- Returns the tower that stands there afterwards.
function Site.build(t, player, tool, column, row)
	t:press(player, "cancel")
	t:step(2)
	Site.button(t, player, `build:{tool}`)
	Site.click(t, player, Site.square(column, row))
	return game.near(Site.square(column, row), 1, "tower")[1]
end

function Site.gold(t, player)
	t:step(10)
	return t:hud(player, "gold").value
end

function Site.lives(t)
	return t:hud(game.players()[1], "lives").value
end

-- A creep that makes for the core.
function Site.creep(kind, column, row, toughness)
	return require("towers:creep").release(kind, Site.square(column, row), game.bichos("core")[1].pos, toughness or 1)
end

-- A creep that stands still, and is hard to kill.
function Site.dummy(kind, column, row)
	local creep = Site.creep(kind, column, row, 100)
	creep:set_motion("Bounce")
	creep.vel = vector.zero
	return creep
end

function Site.harm(creep)
	return creep.max_health - creep.health
end

function Site.way()
	return (game.route(game.bichos("burrow")[1].pos, game.bichos("core")[1].pos))
end

function Site.play_out(t)
	while game.outcome() == "running" and game.tick < 90000 do
		t:step(60)
	end
	return game.outcome()
end

return Site
