-- A firing range: a battle that has just begun, with no crates and nothing in the way.
local Arsenal = require("scorch:arsenal")

-- Gravity follows asteroids that come and go within PULL_TICKS.
local Range = { GROUND = 720, TANK_Y = 706, PULL_TICKS = 6 }

function Range.until_true(t, ticks, condition)
	for _ = 1, ticks do
		if condition() then
			return
		end
		t:step()
	end
	assert(condition(), `it did not happen within {ticks} ticks`)
end

-- Starts a level as it is, and waits for the battle.
function Range.battle(t, level, players, props)
	props = props or {}
	props.crate_seconds = props.crate_seconds or 0
	t:start(`scorch:{level}`, { players = players or 2, props = props })
	Range.until_true(t, 200, function()
		return game.players()[1].can_fire
	end)
	return table.unpack(game.players())
end

function Range.park(player, pos, aim)
	player.pos, player.vel, player.aim = pos, vec(0, 0), aim or 0
end

-- Tanks on flat ground, at x = 200, 1300 and 1380.
function Range.earth(t, players, props)
	Range.battle(t, "level_1", players, props)
	game.set_tiles(vec(720, 360), nil, vec(1440, 720))
	game.set_tiles(vec(720, 810), "scorch:soil", vec(1440, 180))
	for index, player in game.players() do
		Range.park(player, vec(({ 200, 1300, 1380 })[index], Range.TANK_Y), 315)
	end
	t:step(10)
	return table.unpack(game.players())
end

-- Two ships in empty space. The first aims at the second, 300 px to its right.
function Range.space(t)
	local a, b = Range.battle(t, "level_3")
	while game.count("asteroid") > 0 do
		game.bichos("asteroid")[1]:destroy(true)
	end
	t:step(Range.PULL_TICKS)
	Range.park(a, vec(300, 480))
	Range.park(b, vec(600, 480))
	t:step()
	return a, b
end

function Range.arm(player, weapon)
	Arsenal.add_pack(player, `scorch:{weapon}`)
	Arsenal.select(player, `scorch:{weapon}`)
end

-- Fires, and returns the newest shot.
function Range.fire(t, player)
	t:press(player, "fire")
	t:step()
	local shots = game.bichos("shot")
	return shots[#shots]
end

function Range.settle(t)
	Range.until_true(t, 400, function()
		return game.count("shot") == 0
	end)
end

function Range.use(t, player, item)
	Arsenal.add_pack(player, `scorch:{item}`)
	t:press(player, item)
	t:step()
end

-- Ends the battle in this player's favour with no kill, and waits for the next round.
function Range.win(t, winner)
	for _, player in game.players() do
		if player ~= winner then
			player.lives = 1
			player:kill()
		end
	end
	t:step()
	assert(t:winner() == winner)
	Range.until_true(t, 200, function()
		return game.outcome() == "running"
	end)
end

function Range.close(value, wanted, slack)
	assert(math.abs(value - wanted) <= slack, `{value} is not within {slack} of {wanted}`)
end

return Range
