local Night = require("night")

local function take_torch(t, player)
	local torch = game.bichos("torch")[1]
	player.pos = torch.pos
	t:press(player, "use")
	t:step(2)
	assert(torch.parent == player)
	return torch
end

test("in the dark one sees ahead, and only a little way behind", function(t)
	local _, hiders = Night.fall(t, 3)
	local me, other = hiders[1], hiders[2]
	me.pos, other.pos = Night.SPOT, Night.SPOT + vec(160, 0)
	t:aim(me, 0)
	t:step(2)
	assert(me:sees(other))
	t:aim(me, 180)
	t:step(60)
	assert(not me:sees(other))
end)

test("a lit torch shows its bearer from afar, until it is doused", function(t)
	local _, hiders = Night.fall(t, 3)
	local me, bearer = hiders[1], hiders[2]
	take_torch(t, bearer)
	me.pos, bearer.pos = Night.SPOT + vec(900, 0), Night.SPOT
	t:step(2)
	assert(me:sees(bearer))
	t:press(bearer, "torch")
	t:step(60)
	assert(not me:sees(bearer))
end)

test("reeds hide whoever stands in them", function(t)
	t:start("level_2", { players = 2 })
	local me, other = table.unpack(game.players())
	me.pos, other.pos = vec(160, 552), vec(264, 552)
	t:aim(me, 0)
	t:step(60)
	assert(not me:sees(other))
	other.pos = vec(220, 552)
	t:step(2)
	assert(me:sees(other))
end)

test("a curtain blocks sight, and a window does not", function(t)
	local _, hiders = Night.fall(t, 3)
	local function sees_below(x, y)
		hiders[1].pos, hiders[2].pos = vec(x, y - 60), vec(x, y + 60)
		t:aim(hiders[1], 90)
		t:step(60)
		return hiders[1]:sees(hiders[2])
	end
	assert(sees_below(264, 312) and not sees_below(216, 504))
end)

test("a torch burns on where it is dropped, or where its bearer is caught or leaves", function(t)
	local seekers, hiders = Night.hunt(t, 5)
	local torch = take_torch(t, hiders[1])
	t:press(hiders[1], "drop")
	t:step(2)
	assert(not torch.parent and torch.light > 100)
	take_torch(t, hiders[2])
	Night.grab(t, seekers[1], hiders[2])
	assert(not torch.parent and torch.light > 100)
	game.bichos("cloak")[1]:destroy()
	take_torch(t, hiders[3])
	t:leave(hiders[3])
	take_torch(t, hiders[4])
end)

test("a lantern keeps its progress, and a torch lights it in half the time", function(t)
	local _, hiders = Night.fall(t, 3, { light_seconds = 10 })
	local first, second = table.unpack(game.bichos("lantern"))
	Night.tend(t, hiders[1], first, 6)
	assert(not Night.is_lit(first))
	Night.tend(t, hiders[1], first, 5)
	take_torch(t, hiders[1])
	Night.tend(t, hiders[1], second, 6)
	assert(Night.is_lit(first) and Night.is_lit(second))
end)

test("two at one lantern are no faster than one", function(t)
	local _, hiders = Night.fall(t, 3, { light_seconds = 10 })
	local lantern = game.bichos("lantern")[1]
	hiders[2].pos = lantern.pos
	t:hold(hiders[2], "use")
	Night.tend(t, hiders[1], lantern, 8)
	assert(not Night.is_lit(lantern))
end)

test("only a seeker can snuff a lantern, by a fresh press, and must then rest", function(t)
	local seekers, hiders = Night.hunt(t, 3, { light_seconds = 1 })
	local lantern = game.bichos("lantern")[1]
	Night.tend(t, seekers[1], lantern, 5)
	Night.tend(t, hiders[1], lantern, 5)
	assert(Night.is_lit(lantern))
	Night.tend(t, seekers[1], lantern, 4)
	Night.grab(t, seekers[1], hiders[1])
	assert(not Night.is_lit(lantern) and not Night.is_ghost(t, hiders[1]))
end)

test("a ghost lights lanterns at a quarter of the speed", function(t)
	local seekers, hiders = Night.hunt(t, 4, { light_seconds = 1 })
	Night.grab(t, seekers[1], hiders[1])
	local lantern = game.bichos("lantern")[1]
	Night.tend(t, hiders[1], lantern, 3)
	assert(not Night.is_lit(lantern))
	Night.tend(t, hiders[1], lantern, 2)
	assert(Night.is_lit(lantern))
end)
