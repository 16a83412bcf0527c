-- Lives, misses and the way from level to level.
local Rig = require("rig")
local equal = Rig.equal

local function miss_until_out(t, player)
	while player.lives > 0 do
		t:step(Rig.RELOAD)
		Rig.miss(t, player)
	end
end

test("each player starts with 3 lives, and can fire at once", function(t)
	local one, two = Rig.start(t, "base:coop_01", { players = 2 })
	equal(one.lives, 3)
	equal(two.lives, 3)
	local bicho = game.bichos()[1]
	Rig.shoot(t, one, { bicho })
	assert(not bicho.alive)
	equal(one.score, 1)
end)

test("a cleared level gives everyone a life, and leads to the next", function(t)
	local one, two = Rig.start(t, "base:coop_01", { players = 2 })
	Rig.miss(t, two)
	Rig.shoot(t, one, game.bichos())
	equal(game.outcome(), "won")
	Rig.next_level(t)
	equal(game.level, "base:coop_02")
	equal(one.lives, 4)
	equal(two.lives, 3)
end)

test("the campaign is the ten levels in order, and any of them can be started", function(t)
	for number = 1, 9 do
		t:start(string.format("base:coop_%02d", number))
		equal(game.players()[1].lives, 3)
		game.win()
		Rig.next_level(t)
		equal(game.level, string.format("base:coop_%02d", number + 1))
	end
end)

test("there is no friendly fire, and a shot that touches only a friend is a miss", function(t)
	local shooter, friend = Rig.start(t, "base:coop_01", { players = 2 })
	friend.pos = Rig.lane(1)
	Rig.fire(t, shooter, Rig.post(1))
	assert(friend.alive)
	equal(friend.lives, 3)
	equal(shooter.lives, 2)
end)

test("a player with no lives watches until the next level", function(t)
	local loser, friend = Rig.start(t, "base:coop_01", { players = 2 })
	miss_until_out(t, loser)
	t:step(600)
	assert(not loser.alive)
	equal(game.outcome(), "running")
	Rig.shoot(t, friend, game.bichos())
	Rig.next_level(t)
	assert(loser.alive)
	equal(loser.lives, 1)
end)

test("when all are out the level is lost, and is retried with 3 lives", function(t)
	local one, two = Rig.start(t, "base:coop_02", { players = 2 })
	miss_until_out(t, one)
	miss_until_out(t, two)
	equal(game.outcome(), "lost")
	Rig.next_level(t)
	equal(game.level, "base:coop_02")
	assert(one.alive and two.alive)
	equal(one.lives, 3)
	equal(two.lives, 3)
end)

test("the level is lost when the last player with a life leaves", function(t)
	local loser, friend = Rig.start(t, "base:coop_01", { players = 2 })
	miss_until_out(t, loser)
	t:leave(friend)
	t:step()
	equal(game.outcome(), "lost")
end)

test("with no players a level stays running", function(t)
	for _, level in { "base:coop_01", "base:coop_10" } do
		t:start(level, { players = 0 })
		Rig.remove(game.bichos())
		t:step(60)
		equal(game.outcome(), "running")
	end
end)

test("a player who joins a level under way has 3 lives and a moment's protection", function(t)
	Rig.start(t, "base:coop_02")
	t:step(60)
	local newcomer = t:join()
	t:step()
	Rig.add("skull", newcomer.pos)
	t:step(60)
	assert(newcomer.alive)
	equal(newcomer.lives, 3)
end)

test("a death from another script costs a life, and the player returns", function(t)
	local player = Rig.start(t, "base:coop_01")
	player:damage(1)
	assert(not player.alive)
	t:step(61)
	assert(player.alive)
	equal(player.lives, 2)
end)

test("nothing costs a life once the level is won", function(t)
	local player = Rig.start(t, "base:coop_01")
	Rig.shoot(t, player, game.bichos())
	t:step(Rig.RELOAD)
	Rig.add("fireball", Rig.NOWHERE + vec(0, -30))
	Rig.fire(t, player, Rig.NOWHERE + vec(0, -5))
	equal(player.lives, 4)
end)

test("a shot at two skulls costs one life", function(t)
	local player = Rig.start(t, "base:coop_02")
	Rig.shoot(t, player, game.bichos("skull"))
	equal(player.lives, 2)
end)

-- A friend takes a bicho, and `ticks` later a player on a slow link fires at where it was. Returns that player's lives.
local function fire_late(t, lag, ticks, post)
	local quick, slow = Rig.start(t, "base:coop_01", { players = 2 })
	t:lag(slow, lag)
	t:step(30)
	Rig.shoot(t, quick, { game.bichos()[1] })
	t:step(ticks - 1)
	Rig.fire(t, slow, Rig.post(post))
	return slow.lives
end

test("a shot is no miss if a team-mate took its target too recently for the shooter to have seen that", function(t)
	equal(fire_late(t, 0.2, 6, 1), 3)
end)

test("it is a miss once the shooter could have seen that", function(t)
	equal(fire_late(t, 0.2, 20, 1), 2)
	equal(fire_late(t, 0, 6, 1), 2)
end)

test("a slow link does not excuse a shot that was never on target", function(t)
	equal(fire_late(t, 0.2, 6, 3), 2)
end)
