local Track = require("track")

test("holding right, with a long jump every 68 ticks, gets through the first 10 s of level_1", function(t)
	local player = Track.open(t)
	t:hold(player, "right")
	for tick = 0, 599 do
		if tick % 68 == 28 then
			t:hold(player, "fire")
		elseif tick % 68 == 58 then
			t:release(player, "fire")
		end
		t:step(1)
		assert(player.alive)
	end
	assert(Track.gates(t, player) == 1)
end)

-- Runs right for a moment, then leaps. Returns how high and how far it went, in tiles.
local function leap(t, held_ticks, dash_tick)
	local player = Track.open(t)
	game.set_tiles(vec(800, 700), nil, vec(1400, 120))
	t:hold(player, "right")
	t:step(15)
	local from, height, ticks = player.pos, 0, 0
	t:hold(player, "fire")
	repeat
		t:step(1)
		ticks += 1
		if ticks == held_ticks then
			t:release(player, "fire")
		elseif ticks == dash_tick then
			t:press(player, "dash")
		end
		height = math.max(height, from.y - player.pos.y)
	until player.grounded
	return height / 32, (player.pos.x - from.x) / 32
end

test("a held jump clears 3 tiles up and 7 along, a tap is a hop, and a dash adds 5", function(t)
	local height, length = leap(t, 60)
	assert(height > 3.5 and length > 7)
	assert(leap(t, 2) < 2)
	local _, dashed = leap(t, 60, 22)
	assert(dashed > length + 5)
end)

for tile, bites in { rock = true, anchor = true, steel = false, ice = false } do
	test(`the hook {if bites then "bites" else "does not bite"} {tile}`, function(t)
		local player = Track.open(t)
		game.set_tiles(player.pos - vec(0, 300), `race:{tile}`, 64)
		t:aim(player, 270)
		t:hold(player, "hook")
		t:step(20)
		assert((player.hook ~= nil) == bites and player.grounded ~= bites)
	end)
end

test("a runner stops within a tile on rock, and slides over three on ice", function(t)
	local function slide(tile)
		local player = Track.open(t)
		game.set_tiles(vec(400, 784), tile, vec(640, 30))
		t:hold(player, "right")
		t:step(50)
		t:release(player, "right")
		local from = player.pos.x
		t:step(60)
		return (player.pos.x - from) / 32
	end
	assert(slide("race:rock") < 1 and slide("race:ice") > 3)
end)

test("a runner jumps up through a plank, stands on it, and drops with down", function(t)
	local player = Track.open(t)
	local floor = player.pos.y
	game.set_tiles(player.pos - vec(0, 60), "race:plank")
	t:hold(player, "fire")
	t:step(60)
	assert(player.grounded and player.pos.y == floor - 96)
	t:hold(player, "down")
	t:step(30)
	assert(player.pos.y == floor)
end)
