-- Sets up a round in the Manor.
local Night = {}

Night.DUSK_TICKS = 5 * 60 + 6
Night.HEAD_START_TICKS = 12 * 60
-- In the unlit part of the long corridor.
Night.SPOT = vec(400, 408)

-- Returns the seekers and the hiders, just after the roles are dealt. It learns them as players do, from their HUDs.
function Night.fall(t, players, props, seed)
	t:start("level_1", { players = players, props = props, seed = seed })
	t:step(Night.DUSK_TICKS)
	local seekers, hiders = {}, {}
	for _, player in game.players() do
		table.insert(if t:hud(player, "card").text == "You are a SEEKER" then seekers else hiders, player)
	end
	return seekers, hiders
end

-- The same, once the head start is over.
function Night.hunt(t, players, props)
	local seekers, hiders = Night.fall(t, players, props)
	t:step(Night.HEAD_START_TICKS)
	return seekers, hiders
end

function Night.grab(t, player, target)
	player.pos, target.pos = Night.SPOT, Night.SPOT + vec(40, 0)
	t:aim(player, 0)
	t:step(60)
	t:press(player, "fire")
	t:step(12)
end

function Night.tend(t, player, lantern, seconds)
	player.pos = lantern.pos
	t:hold(player, "use")
	t:step(seconds * 60)
	t:release(player, "use")
	t:step()
end

function Night.is_lit(lantern)
	return game.tile(lantern.pos) == "hide:warm_plinth"
end

function Night.is_ghost(t, player)
	return t:hud(player, "card").text == "You are a ghost"
end

-- Types a line, and returns the set of those who read it.
function Night.readers(t, speaker, line)
	for _, player in game.players() do
		t:seen(player)
	end
	t:chat(speaker, line)
	t:step()
	local readers = {}
	for _, player in game.players() do
		for _, seen in t:seen(player) do
			if string.find(seen, "psst", 1, true) then
				readers[player] = seen
			end
		end
	end
	return readers
end

return Night
