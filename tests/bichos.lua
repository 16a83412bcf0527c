-- The stock bichos. What they give in player-against-player modes is tested with those modes.
local Rig = require("rig")
local equal = Rig.equal

local SIZES = { red = 40, blue = 40, green = 40, yellow = 40, fireball = 24, skull = 48, gold = 32, traitor = 40 }

for type, size in SIZES do
	test(`{type} is {size} px, and {if type == "skull" then "survives a shot" else "dies when hit"}`, function(t)
		local player = Rig.sandbox(t)
		local bicho = Rig.add(type, Rig.ASIDE)
		equal(bicho.size, vec(size, size))
		Rig.shoot(t, player, { bicho })
		equal(bicho.alive, type == "skull")
	end)
end

test("each colour names its power", function(t)
	Rig.sandbox(t)
	for type, power in { red = "shield", blue = "speed", green = "reload", yellow = "width" } do
		equal(Rig.add(type, Rig.ASIDE).props.power, power)
	end
end)

test("fireballs are faster than any ordinary bicho of the campaign", function(t)
	t:start("base:coop_02")
	local fastest = 0
	for _, bicho in game.bichos() do
		fastest = math.max(fastest, vector.magnitude(bicho.vel))
	end
	t:start("base:coop_09")
	for _, fireball in game.bichos("fireball") do
		assert(vector.magnitude(fireball.vel) > fastest)
	end
end)

for _, type in { "fireball", "skull" } do
	test(`touching a {type} costs a life, followed by 2 s of protection`, function(t)
		local player = Rig.start(t, "base:coop_01")
		local hazard = Rig.add(type, player.pos)
		t:step()
		equal(player.lives, 2)
		assert(player.alive and player.aura and hazard.alive)
		t:step(119)
		equal(player.lives, 2)
		t:step(2)
		equal(player.lives, 1)
	end)

	test(`a {type} costs nothing in a mode with no penalties`, function(t)
		local player = Rig.sandbox(t)
		local lives = player.lives
		Rig.add(type, player.pos)
		t:step(5)
		Rig.fire(t, player, player.pos)
		assert(player.alive)
		equal(player.lives, lives)
	end)
end

test("two hazards at once cost one life", function(t)
	local player = Rig.start(t, "base:coop_01")
	Rig.add("fireball", player.pos)
	Rig.add("skull", player.pos)
	t:step(60)
	equal(player.lives, 2)
end)

test("touching any other bicho is harmless", function(t)
	local player = Rig.start(t, "base:coop_01")
	for _, type in { "red", "blue", "green", "yellow", "gold", "traitor" } do
		Rig.add(type, player.pos)
	end
	t:step()
	equal(player.lives, 3)
end)

test("hitting a skull costs the shooter a life", function(t)
	local shooter, friend = Rig.start(t, "base:coop_02", { players = 2 })
	Rig.shoot(t, shooter, { game.bichos("skull")[1] })
	equal(shooter.lives, 2)
	equal(friend.lives, 3)
end)

test("a traitor takes the look, size and speed of the crowd around it", function(t)
	Rig.sandbox(t)
	game.spawn("red", { pos = vec(900, 600), vel = vec(10, 0) })
	game.spawn("blue", { pos = vec(200, 200), vel = vec(90, 120) }).size = vec(56, 56)
	Rig.add("fireball", vec(260, 200))
	local traitor = game.spawn("traitor", { pos = vec(300, 200), vel = vec(0, -40) })
	equal(traitor.appears_as, "base:blue")
	equal(traitor.size, vec(56, 56))
	equal(traitor.vel, vec(0, -150))
end)

test("a traitor blends into a crowd that spawns after it", function(t)
	Rig.sandbox(t)
	local traitor = Rig.add("traitor", vec(300, 200))
	game.spawn("yellow", { pos = vec(200, 200), vel = vec(100, 0) })
	t:step()
	equal(traitor.appears_as, "base:yellow")
	assert(math.abs(vector.magnitude(traitor.vel) - 100) < 0.1)
end)

test("level 7's traitor is like its crowd from the start, at a random place in the spawn order", function(t)
	local places, distinct = {}, 0
	for seed = 1, 20 do
		t:start("base:coop_07", { seed = seed })
		local traitor = game.bichos("traitor")[1]
		for _, other in game.bichos() do
			equal(other.appears_as or other.type, traitor.appears_as)
			equal(other.size, traitor.size)
			assert(math.abs(vector.magnitude(other.vel) - vector.magnitude(traitor.vel)) < 0.1)
		end
		local place = table.find(game.bichos(), traitor)
		distinct += if places[place] then 0 else 1
		places[place] = true
	end
	assert(distinct >= 6)
end)

test("a traitor gives a tell every few seconds", function(t)
	t:start("base:coop_07")
	for _ = 1, 10 do
		local wait = Rig.await(t, 301, function()
			return table.find(t:seen(), "base:tell")
		end)
		assert(wait >= 179)
	end
end)
