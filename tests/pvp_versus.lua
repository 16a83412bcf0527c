-- What the stock PvP modes add to the plain rules: misses, the dash, darkness, the HUD and feats.
local Ring = require("ring")

local function has_seen(t, what)
	return table.find(t:seen(), what) ~= nil
end

local function dash_length(t, player)
	player.pos = vec(100, 400)
	t:hold(player, "right")
	t:press(player, "dash")
	t:step(8)
	t:release(player, "right")
	return player.pos.x - 100
end

for _, mode in { "ffa", "team", "duel" } do
	test(`in {mode} a miss reloads in 2 s, inside a ring that the enemy sees`, function(t)
		local a, b = Ring.open(t, mode, 2)
		Ring.fire(t, a)
		local ring = game.bichos("base:reload_ring")[1]
		assert(ring.parent == a and b:sees(ring))
		t:step(Ring.MISS - 2)
		Ring.shoot(t, a, b)
		assert(a.score == 0)
		t:step(1)
		assert(not ring.alive)
		Ring.shoot(t, a, b)
		assert(a.score == 1)
	end)

	test(`in {mode} a dash covers 96 px, and comes back after 1.5 s`, function(t)
		local a = Ring.open(t, mode, 2)
		assert(dash_length(t, a) == 96)
		assert(dash_length(t, a) == 32)
		t:step(90)
		assert(dash_length(t, a) == 96)
	end)
end

test("a shot that hits an enemy reloads in half a second", function(t)
	local a, b, c = Ring.open(t, "ffa", 3)
	Ring.shoot(t, a, b)
	t:step(Ring.RELOAD - 1)
	Ring.shoot(t, a, c)
	assert(a.score == 2)
end)

test("a shot that hits only a bicho or a friend is a miss", function(t)
	local a, _, friend = Ring.open(t, "team", 3)
	Ring.shoot(t, a, friend)
	assert(friend.team == a.team and not a.can_fire)
	Ring.shoot_bicho(t, friend, "base:blue")
	assert(not friend.can_fire)
end)

test("the ring goes when its player dies or leaves, and a respawn is loaded", function(t)
	for _, mode in { "ffa", "duel" } do
		local a, b = Ring.open(t, mode, 2, { respawn_seconds = 0.5, countdown_seconds = 0 })
		Ring.fire(t, a)
		Ring.shoot(t, b, a)
		assert(game.count("base:reload_ring") == 0)
		t:step(30)
		assert(a.alive and a.can_fire)
		Ring.spread()
		Ring.fire(t, a)
		t:leave(a)
		assert(game.count("base:reload_ring") == 0)
		t:step(Ring.MISS)
	end
end)

test("a host can play by the plain rules", function(t)
	local a, b = Ring.open(t, "ffa", 2, { miss_seconds = 0, dash = false })
	Ring.fire(t, a)
	t:step(Ring.RELOAD - 1)
	Ring.shoot(t, a, b)
	assert(a.score == 1 and a.avatar == "base:hunter" and dash_length(t, a) == 32)
end)

test("in the dark a far enemy is unseen until they miss, with or without the dash", function(t)
	for _, dash in { true, false } do
		t:start("base:ffa_9", { players = 2, props = { dash = dash } })
		t:step(Ring.COUNTDOWN)
		local a, b = table.unpack(game.players())
		a.pos, b.pos = vec(700, 20), vec(1240, 60)
		assert(not a:sees(b))
		Ring.fire(t, b)
		t:step(1)
		assert(a:sees(b))
	end
end)

test("the HUD shows the leader's score", function(t)
	local a, b = Ring.open(t, "ffa", 2)
	assert(not t:hud(b, "clock_lead"))
	Ring.shoot(t, a, b)
	assert(t:hud(b, "clock_lead").text == `{a.name} leads with 1`)
	b.score = 1
	t:step(1)
	assert(t:hud(b, "clock_lead").text == "Tied at 1")
end)

test("a duel shows both players' lives to everyone", function(t)
	local a, b, watcher = Ring.open(t, "duel", 3)
	Ring.shoot(t, a, b)
	local rows = t:hud(watcher, "duel_lives").column
	assert(rows[1].text == a.name and rows[1].count == 3 and rows[2].count == 2)
end)

test("a multiple kill is announced for 2 s, with a bigger burst", function(t)
	local a, b, c = Ring.open(t, "ffa", 3)
	a.pos, b.pos, c.pos = vec(500, 400), vec(100, 400), vec(500, 700)
	Ring.fire(t, a)
	assert(t:hud(b, "feat").text == `{a.name}: Double kill!` and has_seen(t, "base:multikill"))
	t:step(120)
	assert(not t:hud(b, "feat"))
end)

test("a streak is announced at 3 kills and at 5, and a death ends it", function(t)
	local a, b = Ring.open(t, "ffa", 2)
	for _ = 1, 2 do
		for streak = 1, 5 do
			Ring.shoot(t, a, b)
			local feat = t:hud(b, "feat")
			assert((feat and feat.text) == if streak == 3 or streak == 5 then `{a.name}: {streak} in a row!` else nil)
			t:step(Ring.RESPAWN + Ring.SHIELD)
		end
		a:kill()
		t:step(Ring.RESPAWN)
	end
end)
