local Night = require("night")

local REVEAL_TICKS = 5 * 60

test("nobody can grab during the head start", function(t)
	local seekers, hiders = Night.fall(t, 4)
	Night.grab(t, seekers[1], hiders[1])
	assert(not Night.is_ghost(t, hiders[1]))
end)

test("a seeker's grab makes a ghost of a hider, and then the seeker must rest", function(t)
	local seekers, hiders = Night.hunt(t, 4)
	Night.grab(t, seekers[1], hiders[1])
	Night.grab(t, seekers[1], hiders[2])
	assert(Night.is_ghost(t, hiders[1]) and not Night.is_ghost(t, hiders[2]))
	t:step(16 * 60)
	Night.grab(t, seekers[1], hiders[2])
	assert(Night.is_ghost(t, hiders[2]))
end)

test("seekers cannot catch each other", function(t)
	local seekers = Night.hunt(t, 7)
	Night.grab(t, seekers[1], seekers[2])
	assert(not Night.is_ghost(t, seekers[1]) and not Night.is_ghost(t, seekers[2]))
end)

test("a hider who grabs a hider is out", function(t)
	local _, hiders = Night.hunt(t, 4)
	Night.grab(t, hiders[1], hiders[2])
	assert(Night.is_ghost(t, hiders[1]) and not Night.is_ghost(t, hiders[2]))
end)

test("hiders win by unmasking every seeker", function(t)
	local seekers, hiders = Night.hunt(t, 4)
	Night.grab(t, hiders[1], seekers[1])
	t:step(REVEAL_TICKS)
	assert(t:winner() == "hiders")
end)

test("hiders win by lighting every lantern", function(t)
	local _, hiders = Night.fall(t, 3, { light_seconds = 0.5 })
	for _, lantern in game.bichos("lantern") do
		Night.tend(t, hiders[1], lantern, 1)
	end
	t:step(REVEAL_TICKS)
	assert(t:winner() == "hiders")
end)

test("seekers win by catching every hider", function(t)
	local seekers, hiders = Night.hunt(t, 2)
	Night.grab(t, seekers[1], hiders[1])
	t:step(REVEAL_TICKS)
	assert(t:winner() == "seekers")
end)

test("seekers win at midnight", function(t)
	Night.fall(t, 3, { night_seconds = 2 })
	t:step(120 + REVEAL_TICKS)
	assert(t:winner() == "seekers")
end)

test("whoever finds a cloak can tell everyone whose it was", function(t)
	local seekers, hiders = Night.hunt(t, 4)
	Night.grab(t, seekers[1], hiders[1])
	hiders[2].pos = game.bichos("cloak")[1].pos
	t:press(hiders[2], "use")
	t:step(2)
	assert(table.find(t:seen(hiders[3]), `{hiders[2].name} found the cloak of {hiders[1].name}, a hider.`))
	assert(game.count("cloak") == 0)
end)

test("the night waits for a second player", function(t)
	t:start("level_1")
	t:step(20 * 60)
	local first = game.players()[1]
	assert(t:hud(first, "clock").text == "Waiting for another player")
	local second = t:join()
	t:step(Night.DUSK_TICKS)
	assert(t:hud(first, "card").value + t:hud(second, "card").value == 1)
end)

test("someone who joins at night, or comes back from watching, is a ghost", function(t)
	local _, hiders = Night.fall(t, 4)
	local late = t:join()
	t:spectate(hiders[1])
	t:spectate(hiders[1], false)
	t:step(Night.HEAD_START_TICKS)
	assert(Night.is_ghost(t, late) and Night.is_ghost(t, hiders[1]) and not late.can_fire)
end)

test("hiders win if the last seeker leaves, and the horns go too", function(t)
	local seekers = Night.fall(t, 4)
	t:leave(seekers[1])
	t:step(REVEAL_TICKS)
	assert(t:winner() == "hiders" and game.count("horns") == 0)
end)

test("the next round starts with no ghosts and no teams", function(t)
	local seekers, hiders = Night.hunt(t, 2)
	Night.grab(t, seekers[1], hiders[1])
	t:step(16 * 60)
	local was_ghost = hiders[1]
	assert(game.outcome() == "running" and not Night.is_ghost(t, was_ghost))
	assert(was_ghost.shootable and not (was_ghost.sees_all or was_ghost.seen_by or was_ghost.team or was_ghost.label))
end)

test("people have the sides that they picked, unless that leaves one empty", function(t)
	local function count_seekers(picks)
		t:start("level_1", { players = 4 })
		for index, player in game.players() do
			player.team = picks[index]
			game.emit("on_join", player, true)
		end
		game.restart()
		t:step(Night.DUSK_TICKS + 2)
		local seekers, overruled = 0, 0
		for index, player in game.players() do
			local side = if t:hud(player, "card").text == "You are a SEEKER" then "seekers" else "hiders"
			seekers += if side == "seekers" then 1 else 0
			overruled += if picks[index] and picks[index] ~= side then 1 else 0
			assert(player.team == nil)
		end
		return `{seekers} with {overruled} overruled`
	end
	assert(count_seekers({ "seekers", "seekers" }) == "2 with 0 overruled")
	assert(count_seekers({ "hiders", "hiders", "hiders" }) == "1 with 0 overruled")
	assert(count_seekers({ "hiders", "hiders", "hiders", "hiders" }) == "1 with 1 overruled")
	assert(count_seekers({ "seekers", "seekers", "seekers", "seekers" }) == "3 with 1 overruled")
end)
