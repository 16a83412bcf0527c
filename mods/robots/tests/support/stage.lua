-- Sets scenes for the tests.
local Stage = {}

Stage.LEVELS = { "robots:level_1", "robots:level_2", "robots:level_3" }
Stage.FIELD = vec(1280, 480) -- open ground in level_1, away from every safe zone
Stage.UPKEEP = 13 -- ticks in which the mode looks after every player once

function Stage.skill(name)
	return "robots:robot_skill_" .. name
end

function Stage.item(name)
	return "robots:robot_item_" .. name
end

-- Starts a world with no hunters or cells, and returns one player of each of these classes.
function Stage.start(t, classes, props, level)
	local all = { hunters = 0, hunters_per_player = 0, cells = 0, cells_per_player = 0 }
	for key, value in props or {} do
		all[key] = value
	end
	t:start(level or "robots:level_1", { players = #classes, props = all })
	for seat, player in game.players() do
		t:choose(player, "robots:robot_class_" .. classes[seat])
	end
	t:step(1)
	return table.unpack(game.players())
end

-- Steps until something holds, and returns the seconds that it took.
function Stage.wait(t, seconds, holds)
	for tick = 0, seconds * 60 do
		if holds() then
			return tick / 60
		end
		t:step(1)
	end
	error(`it did not happen within {seconds} s`, 2)
end

function Stage.swing(t, attacker, target)
	attacker.pos, attacker.aim = target.pos - vec(70, 0), 0
	t:step(Stage.UPKEEP)
	t:press(attacker, "fire")
	t:step(1)
end

local function await_turn(t, player)
	Stage.wait(t, 3, function()
		return t:menu(player) or not player.data.battle
	end)
end

-- Attacks, and waits for the first turn.
function Stage.attack(t, attacker, target)
	Stage.swing(t, attacker, target)
	assert(attacker.data.battle, "no battle began")
	await_turn(t, attacker)
end

-- Two players at the first turn of a battle.
function Stage.duel(t, classes, props)
	local a, b = Stage.start(t, classes or { "bulwark", "bulwark" }, props)
	b.pos = Stage.FIELD
	Stage.attack(t, a, b)
	return a, b
end

-- Plays one turn, up to the next menu or the end of the battle.
function Stage.turn(t, a, move, b, answer)
	t:choose(a, Stage.skill(move))
	if b then
		t:choose(b, Stage.skill(answer))
	end
	t:step(1)
	await_turn(t, a)
end

-- Lets `winner` land the last blow of a battle between two players.
function Stage.finish(t, winner, loser)
	loser.health = 1
	Stage.turn(t, winner, "strike", loser, "strike")
end

-- A hunter that stands still.
function Stage.dummy(kind, rank)
	return game.spawn(kind, { pos = Stage.FIELD, props = { speed = 0, rank = rank or 1 } })
end

function Stage.entry(t, player, id)
	for _, item in t:menu(player).items do
		if item.id == id then
			return item
		end
	end
	return nil
end

function Stage.offers(t, player, id)
	local entry = Stage.entry(t, player, id)
	return entry ~= nil and not entry.disabled
end

function Stage.open(t, player, action)
	t:press(player, action)
	t:step(1)
end

-- Uses a skill or an item from a roaming menu.
function Stage.use(t, player, action, id)
	Stage.open(t, player, action)
	t:choose(player, id)
	t:step(1)
end

return Stage
