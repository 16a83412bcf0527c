local Night = require("night")

test("there is one seeker among 2 to 6 players, and two among 7 to 10", function(t)
	for players, expected in { [2] = 1, [6] = 1, [7] = 2, [10] = 2 } do
		assert(#Night.fall(t, players) == expected)
	end
end)

test("nothing public tells a seeker from a hider, even after a catch", function(t)
	local seekers, hiders = Night.hunt(t, 5)
	Night.grab(t, seekers[1], hiders[1])
	t:step(60)
	local public = { "team", "avatar", "weapon", "score", "lives", "speed", "reload", "can_fire", "health" }
	for _, field in table.move({ "sprite", "tint", "aura", "label", "light", "sees_all" }, 1, 6, #public + 1, public) do
		assert(seekers[1][field] == hiders[2][field], field)
	end
end)

test("only seekers see horns and footprints", function(t)
	local seekers, hiders = Night.fall(t, 7)
	for _, kind in { "horns", "footprint" } do
		assert(game.count(kind) > 0)
		for _, bicho in game.bichos(kind) do
			seekers[1].pos, hiders[1].pos = bicho.pos, bicho.pos
			t:step()
			assert(seekers[1]:sees(bicho) and not hiders[1]:sees(bicho))
		end
	end
end)

test("a ghost sees everyone, and only ghosts see a ghost", function(t)
	local seekers, hiders = Night.hunt(t, 5, { rest_seconds = 0 })
	Night.grab(t, seekers[1], hiders[1])
	Night.grab(t, seekers[1], hiders[2])
	assert(hiders[1]:sees(hiders[3]) and hiders[1]:sees(hiders[2]) and hiders[2]:sees(hiders[1]))
	assert(not seekers[1]:sees(hiders[1]) and not seekers[1]:sees(hiders[2]))
end)

test("the living talk to everyone, and ghosts only to ghosts", function(t)
	local seekers, hiders = Night.hunt(t, 5, { rest_seconds = 0 })
	Night.grab(t, seekers[1], hiders[1])
	Night.grab(t, seekers[1], hiders[2])
	for _, line in { "psst", "/t psst" } do
		local readers = Night.readers(t, hiders[1], line)
		assert(readers[hiders[2]] and not readers[hiders[3]] and not readers[seekers[1]])
	end
	local readers = Night.readers(t, hiders[3], "psst")
	assert(readers[hiders[1]] and readers[hiders[4]] and readers[seekers[1]])
end)

test("a spectator cannot tip off the living", function(t)
	local _, hiders = Night.fall(t, 5)
	t:spectate(hiders[1])
	assert(not Night.readers(t, hiders[1], "psst")[hiders[2]])
end)

test("a seeker's /t reaches the seekers anywhere, and no hider", function(t)
	local seekers, hiders = Night.fall(t, 7)
	seekers[2].pos = vec(100, 100)
	local readers = Night.readers(t, seekers[1], "/t psst")
	assert(readers[seekers[2]] and not readers[hiders[1]])
end)

test("a hider's /t reaches all who are near, whatever their role", function(t)
	local seekers, hiders = Night.fall(t, 4)
	hiders[3].pos = vec(100, 100)
	local readers = Night.readers(t, hiders[1], "/t psst")
	assert(readers[hiders[2]] and readers[seekers[1]] and not readers[hiders[3]])
end)

test("a seeker can whisper just as a hider does", function(t)
	local seekers, hiders = Night.fall(t, 4)
	local heard = Night.readers(t, seekers[1], "/t !psst")[hiders[1]]
	assert(heard and not string.find(heard, "!", 1, true))
end)

test("the end shows roles, ghosts and points, and lets ghosts talk", function(t)
	local seekers, hiders = Night.hunt(t, 4, { night_seconds = 20 })
	Night.grab(t, seekers[1], hiders[1])
	t:step(8 * 60)
	assert(t:hud(hiders[2], "result").detail == `The seekers were: {seekers[1].name}`)
	assert(seekers[1].team == "seekers" and seekers[1].score == 4 and hiders[2].score == 0)
	assert(hiders[2]:sees(hiders[1]) and hiders[2]:sees(game.bichos("horns")[1]))
	assert(Night.readers(t, hiders[1], "psst")[hiders[2]])
end)
