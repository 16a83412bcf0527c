-- Each level's goal, what a miss costs there, and when it fails.
local Rig = require("rig")
local equal = Rig.equal

local function start(t, number, options)
	return Rig.start(t, string.format("base:coop_%02d", number), options)
end

-- Lets a volley end, and checks whether it failed the level.
local function expect_fail(t, player, fails)
	t:step(Rig.RELOAD)
	equal(game.outcome(), "running")
	equal(player.lives, if fails then 2 else 3)
	equal(player.can_fire, not fails)
end

local function all_but_one(bichos)
	table.remove(bichos)
	return bichos
end

local function clear_one_by_one(t, player, bichos)
	for _, bicho in bichos do
		expect_fail(t, player, false)
		Rig.shoot(t, player, { bicho })
	end
	equal(game.outcome(), "won")
end

for number, free in { false, false, false, false, false, true, true, false, true, true } do
	test(`level {number}: a miss {if free then "is free" else "costs a life"}`, function(t)
		local player = start(t, number)
		Rig.miss(t, player)
		t:step(Rig.RELOAD)
		equal(player.lives, if free then 3 else 2)
		assert(player.can_fire)
	end)
end

for number = 1, 2 do
	test(`level {number}: eliminate all bichos, in any number of hits`, function(t)
		clear_one_by_one(t, start(t, number), game.bichos("bicho"))
	end)
end

test("level 2 has more and faster bichos than level 1, and skulls", function(t)
	t:start("base:coop_01")
	local count, fastest = game.count(), 0
	equal(game.count("hazard"), 0)
	for _, bicho in game.bichos() do
		fastest = math.max(fastest, vector.magnitude(bicho.vel))
	end
	t:start("base:coop_02")
	assert(game.count("bicho") > count and game.count("skull") > 0)
	for _, bicho in game.bichos("bicho") do
		assert(vector.magnitude(bicho.vel) > fastest)
	end
end)

test("all bichos leaves out skulls and gold", function(t)
	local player, bichos = start(t, 1), game.bichos()
	Rig.add("skull", Rig.ASIDE)
	Rig.add("gold", Rig.ASIDE)
	Rig.shoot(t, player, bichos)
	equal(game.outcome(), "won")
end)

for number = 3, 4 do
	test(`level {number}: eliminate all with one hit`, function(t)
		Rig.shoot(t, start(t, number), game.bichos())
		equal(game.outcome(), "won")
	end)

	test(`level {number}: fail when a hit leaves any`, function(t)
		local player = start(t, number)
		Rig.shoot(t, player, all_but_one(game.bichos()))
		expect_fail(t, player, true)
	end)
end

for _, number in { 5, 8 } do
	test(`level {number}: eliminate all within two hits`, function(t)
		local player = start(t, number)
		Rig.shoot(t, player, { game.bichos()[1] })
		expect_fail(t, player, false)
		Rig.shoot(t, player, game.bichos())
		equal(game.outcome(), "won")

		Rig.shoot(t, start(t, number), game.bichos())
		equal(game.outcome(), "won")
	end)

	test(`level {number}: fail when the second hit leaves any`, function(t)
		local player = start(t, number)
		Rig.shoot(t, player, { game.bichos()[1] })
		expect_fail(t, player, false)
		Rig.shoot(t, player, all_but_one(game.bichos()))
		expect_fail(t, player, true)
	end)
end

test("level 6: eliminate the three reds with one hit", function(t)
	local player = start(t, 6)
	equal(game.count("red"), 3)
	Rig.shoot(t, player, game.bichos("red"))
	equal(game.outcome(), "won")
end)

test("level 6: fail when a hit leaves a red", function(t)
	local player = start(t, 6)
	Rig.shoot(t, player, all_but_one(game.bichos("red")))
	expect_fail(t, player, true)
end)

test("level 6: fail when a hit touches another bicho, even with all the reds", function(t)
	local player = start(t, 6)
	Rig.shoot(t, player, { game.bichos("blue")[1], table.unpack(game.bichos("red")) })
	expect_fail(t, player, true)
end)

test("level 7: execute the traitor", function(t)
	Rig.shoot(t, start(t, 7), game.bichos("traitor"))
	equal(game.outcome(), "won")
end)

test("level 7: fail when a hit touches another bicho, with or without the traitor", function(t)
	for _, with_traitor in { false, true } do
		local player = start(t, 7)
		Rig.shoot(t, player, { game.bichos("green")[1], if with_traitor then game.bichos("traitor")[1] else nil })
		expect_fail(t, player, true)
		t:step(120)
		Rig.put(game.bichos(), Rig.ASIDE)
		Rig.shoot(t, player, game.bichos("traitor"))
		equal(game.outcome(), "won")
	end
end)

test("level 9: eliminate all fireballs, through four waves", function(t)
	local player = start(t, 9, { props = { protection_seconds = 60 } })
	Rig.add("red", Rig.ASIDE)
	for _ = 1, 4 do
		t:step(420)
		equal(game.outcome(), "running")
		for _, fireball in game.bichos("fireball") do
			fireball:set_motion("Bounce")
		end
		Rig.shoot(t, player, game.bichos("fireball"))
	end
	equal(game.outcome(), "won")
end)

test("a shot rates 1 if it wins, above 0 if it helps, and 0 if it fails the level or costs a life", function()
	local rate = require("clear").rate_shot
	local all = { ["base:red"] = 3, ["base:blue"] = 1, ["base:skull"] = 1, ["base:gold"] = 1 }
	local any = { targets = {}, max_hits = 0, spare_others = false }
	equal(rate(any, { ["base:red"] = 3, ["base:blue"] = 1 }, all), 1)
	equal(rate(any, { ["base:red"] = 2 }, all), 0.5)
	equal(rate(any, { ["base:red"] = 2, ["base:skull"] = 1 }, all), 0)
	equal(rate(any, { ["base:gold"] = 1 }, all), 0)
	equal(rate(any, {}, {}), 0)
	local reds = { targets = { "base:red" }, max_hits = 1, spare_others = true }
	equal(rate(reds, { ["base:red"] = 3 }, all), 1)
	equal(rate(reds, { ["base:red"] = 2 }, all), 0)
	equal(rate(reds, { ["base:red"] = 3, ["base:blue"] = 1 }, all), 0)
end)
