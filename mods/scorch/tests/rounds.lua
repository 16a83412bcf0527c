local Range = require("scorch:range")

local function leave_shop(t)
	for _, player in game.players() do
		if t:menu(player) then
			t:choose(player, "done")
		end
	end
	t:step(183)
end

test("nobody fires or is hurt during the countdown", function(t)
	t:start("scorch:level_1", { players = 2 })
	local a = game.players()[1]
	assert(a.alive and Range.fire(t, a) == nil and not a:damage(10))
end)

test("a death costs a life, and the player returns shielded", function(t)
	local a, b = Range.earth(t)
	b:kill(a)
	t:step(149)
	assert(b.lives == 2 and not b.alive)
	t:step()
	assert(b.alive and b.avatar == "scorch:tank" and b.health == 100 and not b:damage(10, a))
end)

test("the last one left wins the round and three points", function(t)
	local a, b, c = Range.earth(t, 3, { lives = 1 })
	b:kill()
	t:step(200)
	assert(game.outcome() == "running" and not b.alive)
	c:kill()
	t:step()
	assert(t:winner() == a and a.score == 3)
end)

test("when the last two die together it is a draw", function(t)
	local a, b = Range.earth(t, 2, { lives = 1 })
	a:kill()
	b:kill()
	t:step()
	assert(game.outcome() == "draw")
end)

test("a long round brings meteors, and then goes to the strongest", function(t)
	local a, b = Range.earth(t, 2, { calm_seconds = 2, storm_seconds = 1 })
	b.health, a.lives = 100, 4
	assert(game.count("scorch:meteor") == 0)
	t:step(120)
	assert(game.count("scorch:meteor") > 0 and game.outcome() == "running")
	t:step(60)
	assert(t:winner() == a)
end)

test("when the storm ends lives count before health, and equals draw", function(t)
	for lives, health in { [2] = 100, [3] = 1 } do
		local a, b = Range.earth(t, 2, { calm_seconds = 1, storm_seconds = 1 })
		a.shootable, b.shootable = false, false
		a.lives, a.health, b.lives = lives, health, 2
		t:step(120)
		assert(game.outcome() ~= "running" and t:winner() == (if lives == 3 then a else nil))
	end
end)

test("rounds go from Earth to the Moon to free space, and purchases go along", function(t)
	local a = Range.earth(t)
	Range.arm(a, "laser")
	for _, level in { "level_2", "level_3", "level_1" } do
		Range.win(t, a)
		leave_shop(t)
		assert(game.level == `scorch:{level}` and a.weapon == "scorch:laser" and a.lives == 3)
	end
end)

test("after the last round a champion is named, and everyone starts afresh", function(t)
	local a = Range.earth(t, 2, { rounds = 1 })
	Range.arm(a, "nuke")
	Range.win(t, a)
	assert(t:hud(a, "champion").text == `Champion with 3 points: {a.name}`)
	assert(a.score == 0 and a.data.money == 0 and a.data.stock["scorch:nuke"] == nil)
end)

test("a player alone practises, and loses no lives", function(t)
	local a = Range.earth(t, 1, { calm_seconds = 1 })
	a:kill()
	t:step(200)
	assert(a.alive and a.lives == 3 and game.outcome() == "running" and game.count("shot") == 0)
end)

test("a latecomer starts level with the weakest survivor", function(t)
	local a = Range.earth(t)
	a.lives = 2
	local late = t:join()
	t:step()
	assert(late.alive and late.can_fire and late.lives == 2)
end)

test("a death as the round ends does not pull a player out of the next shop", function(t)
	local a, b = Range.earth(t)
	Range.win(t, a)
	t:step(600)
	assert(t:menu(b) and not b.alive)
end)

test("spectating and joining again brings no fresh kit or money", function(t)
	local a = Range.earth(t, 2, { start_money = 50 })
	t:press(a, "shield")
	t:step()
	a.data.money = 10
	t:spectate(a)
	t:spectate(a, false)
	assert(a.data.stock["scorch:shield"] == nil and a.data.money == 10)
end)

test("money, purchases and points wait for a player who is away", function(t)
	local a, b = Range.earth(t)
	b:kill(a)
	Range.arm(a, "nuke")
	t:spectate(a)
	t:spectate(a, false)
	assert(a.score == 1 and a.data.money == 200 and a.data.stock["scorch:nuke"] == 1 and a.weapon == "scorch:nuke")
end)

test("a player who is away as the match ends starts the next afresh too", function(t)
	local a, b, c = Range.earth(t, 3, { rounds = 1 })
	b:kill(c)
	t:step(150)
	t:spectate(c)
	Range.win(t, a)
	t:spectate(c, false)
	assert(c.score == 0 and c.data.money == 0)
end)
