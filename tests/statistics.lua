-- The columns and awards of the results.
local Rig = require("rig")
local Ring = require("ring")

local function results()
	return game.emit("statistics")
end

local function miss(t, player)
	Ring.spread()
	Ring.fire(t, player)
	t:step(Ring.MISS)
end

local function kill(t, killer, victim)
	Ring.shoot(t, killer, victim)
	t:step(Ring.RESPAWN + Ring.SHIELD)
end

test("deaths are counted, and accuracy is the share of shots that hit", function(t)
	local first, second = Ring.open(t, "ffa", 2)
	kill(t, first, second)
	kill(t, first, second)
	miss(t, first)
	assert(results().deaths[first] == "0" and results().deaths[second] == "2")
	assert(results().accuracy[first] == "67%" and results().accuracy[second] == "-")
	game.win(first)
end)

test("a round with no death and no hit has no column and no award", function(t)
	miss(t, (Ring.open(t, "ffa", 2)))
	assert(not results().deaths and not results().accuracy and not next(results().awards))
end)

test("a bicho is a hit, and a friend is not", function(t)
	local red, _, friend = Ring.open(t, "team", 3)
	Ring.shoot_bicho(t, red, "base:red")
	t:step(Ring.MISS)
	Ring.shoot(t, red, friend)
	assert(results().accuracy[red] == "50%")
end)

test("in cooperative play a lost life is a death, and a partner is no hit", function(t)
	local first, second = Rig.start(t, "base:coop_01", { players = 2 })
	second.pos = Rig.lane(1)
	Rig.fire(t, first, Rig.post(1))
	t:step(Rig.RELOAD)
	Rig.put({ game.bichos()[1] }, Rig.lane(2))
	Rig.fire(t, first, Rig.post(2))
	assert(results().deaths[first] == "1" and results().accuracy[first] == "50%")
end)

test("a warm-up does not count", function(t)
	local red = Ring.open(t, "team", 1)
	Ring.shoot_bicho(t, red, "base:skull")
	assert(results().deaths[red] == "1")
	t:join()
	assert(not results().deaths)
end)

test("awards go to three different players at most", function(t)
	local sniper, brawler, careful, victim = Ring.open(t, "ffa", 4)
	for _ = 1, 3 do
		kill(t, sniper, victim)
		kill(t, brawler, victim)
	end
	kill(t, brawler, sniper)
	miss(t, brawler)
	brawler:kill()
	miss(t, careful)
	for _ = 1, 10 do
		miss(t, victim)
	end
	local awards = results().awards
	assert(awards[sniper] == "Best aim" and awards[brawler] == "Longest streak")
	assert(awards[careful] == "Hardest to kill" and not awards[victim])
	game.win(brawler)
end)

test("a tie earns no award, and nor does coming late", function(t)
	local first, second = Ring.open(t, "ffa", 2)
	Ring.trade(t, first, second)
	miss(t, (t:join()))
	assert(not next(results().awards))
end)

test("someone alone gets no award", function(t)
	local player = Ring.open(t, "ffa", 1)
	for _ = 1, 3 do
		Ring.shoot_bicho(t, player, "base:red")
		t:step(Ring.MISS)
	end
	assert(results().accuracy[player] == "100%" and not next(results().awards))
end)

test("someone who has left is in no column", function(t)
	local first, second = Ring.open(t, "ffa", 3)
	kill(t, first, second)
	t:leave(second)
	assert(not results().deaths[second])
	game.win(first)
end)
