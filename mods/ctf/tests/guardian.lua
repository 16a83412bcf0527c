local Field = require("field")

local function open(t)
	local red, blue = Field.open(t, 2, "ctf:guardian")
	return game.bichos("ctf:guardian")[1], red, blue
end

-- Stands a player in sight, and returns the orbs of the next volley.
local function draw_fire(t, guardian, player)
	for _ = 1, 180 do
		player.pos = guardian.pos - vec(0, 180)
		t:step(1)
		if game.count("ctf:orb") > 0 then
			break
		end
	end
	return game.bichos("ctf:orb")
end

test("the guardian holds its fire while nobody is in sight", function(t)
	open(t)
	t:step(300)
	assert(not table.find(t:seen(), "ctf:volley"))
end)

test("in its first phase it stands still and fires one orb, which kills", function(t)
	local guardian, red = open(t)
	local orbs = draw_fire(t, guardian, red)
	t:step(60)
	assert(#orbs == 1 and not orbs[1].alive and not red.alive and guardian.pos == game.size / 2)
end)

test("after a third of its health it circles and fires rings", function(t)
	local guardian, red = open(t)
	guardian:damage(9)
	t:step(1)
	assert(guardian.sprite == "ctf:guardian#0")
	guardian:damage(1)
	assert(#draw_fire(t, guardian, red) == 8)
	assert(guardian.sprite == "ctf:guardian#1" and guardian.pos ~= game.size / 2)
end)

test("after two thirds it gives chase and fires fans", function(t)
	local guardian, red = open(t)
	guardian:damage(20)
	assert(#draw_fire(t, guardian, red) == 3)
	assert(guardian.sprite == "ctf:guardian#2" and guardian.pos.y < 300)
end)

test("touching it kills", function(t)
	local guardian, red = open(t)
	Field.touch(t, red, guardian)
	assert(not red.alive)
end)

test("a shot takes one health, and the last is a point for the shooter's team", function(t)
	local guardian, _, blue = open(t)
	blue.pos = vec(700, 384)
	t:press(blue, "fire")
	t:step(30)
	assert(guardian.health == 29 and blue.alive)
	guardian.health = 1
	t:press(blue, "fire")
	t:step(1)
	assert(not guardian.alive and Field.points(t) == "Red 0 : 1 Blue")
end)
