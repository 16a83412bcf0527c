-- Team match.
local Rig = require("rig")
local Ring = require("ring")

local function teams(t, colors)
	t:start("base:ffa_1", { mode = "team", players = #colors, colors = colors })
	local names = {}
	for _, player in game.players() do
		table.insert(names, player.team)
	end
	return table.concat(names, " ")
end

test("choosing red or blue picks the team, and others go to the smaller", function(t)
	assert(teams(t, { "green", "green", "pink" }) == "red blue red")
	assert(teams(t, { "green", "red", "red", "yellow" }) == "blue red red blue")
end)

test("friends who have all kept one colour still get an opponent", function(t)
	assert(teams(t, { "red", "red" }) == "red blue")
	assert(teams(t, { "blue", "blue", "blue" }) == "blue blue red")
	assert(teams(t, { "red" }) == "red" and t:join("red").team == "blue")
end)

test("a latecomer joins the team of their colour, or else the smaller, with 3 lives", function(t)
	Ring.open(t, "team", 3)
	assert(t:join("red").team == "red")
	local late = t:join("green")
	assert(late.team == "blue" and late.lives == 3 and late.alive)
end)

test("there is no friendly fire, and a beam passes a friend to reach an enemy", function(t)
	local red, blue, friend = Ring.open(t, "team", 3)
	red.pos, friend.pos, blue.pos = vec(100, 400), vec(300, 400), vec(500, 400)
	Ring.fire(t, red)
	assert(friend.alive and friend.lives == 3 and blue.lives == 2)
end)

test("each has 3 lives, then watches, and a team wins when all its enemies are out", function(t)
	local red, first, _, second = Ring.open(t, "team", 4)
	for _, blue in { first, second } do
		for lives = 3, 1, -1 do
			assert(blue.alive and blue.lives == lives and game.outcome() == "running")
			Ring.shoot(t, red, blue)
			t:step(if blue == second and lives == 1 then 0 else Ring.RESPAWN + Ring.SHIELD)
		end
		assert(not blue.alive and blue.lives == 0 and t:hud(blue, "watching"))
	end
	assert(game.outcome() == "won" and t:winner() == "red")
end)

test("spectating and joining again gains no lives", function(t)
	local _, blue = Ring.open(t, "team", 4, { lives = 2 })
	blue:kill()
	Rig.rejoin(t, blue)
	assert(blue.alive and blue.lives == 1)
	blue:kill()
	Rig.rejoin(t, blue)
	t:step(Ring.RESPAWN)
	assert(not blue.alive and blue.lives == 0 and t:hud(blue, "watching"))
end)

test("it is a draw when both teams' last lives go on one tick", function(t)
	local red, blue = Ring.open(t, "team", 2, { lives = 1 })
	Ring.trade(t, red, blue)
	assert(game.outcome() == "draw")
end)

test("a team loses when its last living player leaves", function(t)
	local red, out, _, last = Ring.open(t, "team", 4, { lives = 1 })
	Ring.shoot(t, red, out)
	t:leave(last)
	t:step(1)
	assert(t:winner() == "red")
end)

test("the round starts again when the first opponent arrives", function(t)
	local red = Ring.open(t, "team", 1)
	Ring.shoot_bicho(t, red, "base:skull")
	assert(red.lives == 2 and t:hud(red, "waiting"))
	local blue = t:join()
	assert(red.alive and red.lives == 3 and blue.lives == 3 and not red.can_fire and not t:hud(red, "waiting"))
	assert(t:hud(red, "clock").countdown == game.tick + 180 * 60)
end)

test("the teams are dealt again when one of them has left", function(t)
	local a, blue, b = Ring.open(t, "team", 3)
	t:leave(blue)
	t:step(1)
	assert(a.team ~= b.team and game.outcome() == "running")
end)

test("people keep the teams that they picked, whatever their colours, and bots even the sides", function(t)
	t:start("base:ffa_1", { mode = "team", players = 2, colors = { "red", "green" }, bots = 2 })
	local first, second, bot, other_bot = table.unpack(game.players())
	for _, player in game.players() do
		player.team = "blue"
		game.emit("on_join", player, true)
	end
	for _ = 1, 2 do
		game.restart()
		t:step(2)
		assert(first.team == "blue" and second.team == "blue" and bot.team == "red" and other_bot.team == "red")
	end
end)
