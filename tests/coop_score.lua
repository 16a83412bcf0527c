-- Points are kept only by clearing the level that they were scored in.
local Rig = require("rig")
local equal = Rig.equal

-- From a failing shot until the level has restarted.
local RESTART = Rig.VOLLEY + 120

local function shoot_one(t, player)
	Rig.put(game.bichos(), Rig.ASIDE)
	Rig.shoot(t, player, { game.bichos()[1] })
end

test("a failed shot keeps no points, however often it is tried", function(t)
	local player = Rig.start(t, "base:coop_03")
	for _ = 1, 2 do
		shoot_one(t, player)
		t:step(Rig.VOLLEY)
		equal(player.score, 0)
		t:step(RESTART)
	end
	local count = game.count()
	Rig.shoot(t, player, game.bichos())
	Rig.next_level(t)
	equal(player.score, count)
end)

test("a shot at the wrong bicho keeps no points", function(t)
	local player = Rig.start(t, "base:coop_07")
	Rig.shoot(t, player, game.bichos())
	t:step(RESTART)
	equal(player.score, 0)
end)

test("a fail takes back the points of earlier hits, and of everyone, since their bichos return too", function(t)
	local one, two = Rig.start(t, "base:coop_05", { players = 2 })
	Rig.shoot(t, one, game.bichos("blue"))
	t:step(60)
	equal(one.score, 5)
	shoot_one(t, two)
	t:step(RESTART)
	equal(one.score, 0)
	equal(two.score, 0)
end)

test("a fail leaves the points of the levels that were cleared", function(t)
	local player = Rig.start(t, "base:coop_03")
	local count = game.count()
	Rig.shoot(t, player, game.bichos())
	Rig.next_level(t)
	shoot_one(t, player)
	t:step(RESTART)
	equal(player.score, count)
end)

test("a lost level is retried without its points", function(t)
	local player = Rig.start(t, "base:coop_01")
	player.score, player.lives = 7, 1
	shoot_one(t, player)
	t:step(Rig.RELOAD)
	Rig.miss(t, player)
	equal(game.outcome(), "lost")
	Rig.next_level(t)
	equal(player.score, 7)
end)

test("spectating through a fail saves no points, even into the next level", function(t)
	local shooter, friend = Rig.start(t, "base:coop_03", { players = 2 })
	shoot_one(t, shooter)
	t:spectate(shooter)
	t:step(RESTART)
	Rig.shoot(t, friend, game.bichos())
	Rig.next_level(t)
	t:spectate(shooter, false)
	t:step()
	equal(shooter.score, 0)
end)

test("a spectator keeps their points if the level is cleared", function(t)
	local shooter, friend = Rig.start(t, "base:coop_01", { players = 2 })
	shoot_one(t, shooter)
	t:spectate(shooter)
	Rig.shoot(t, friend, game.bichos())
	Rig.next_level(t)
	t:spectate(shooter, false)
	t:step()
	equal(shooter.score, 1)
end)

test("nothing scores once the level is won", function(t)
	local player = Rig.start(t, "base:coop_07")
	Rig.shoot(t, player, game.bichos("traitor"))
	t:step(Rig.RELOAD)
	Rig.shoot(t, player, game.bichos())
	equal(player.score, 1)
end)

test("in the endless mode too, a fail takes back its points", function(t)
	local player = Rig.start(t, "base:coop_03", { mode = "base:endless" })
	local shot = { player = player, data = {} }
	Rig.shoot(t, player, game.bichos())
	assert(player.score > 0)
	game.emit("fail", shot, "Some got away")
	equal(player.score, 0)
end)
