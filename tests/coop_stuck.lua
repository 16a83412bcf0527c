-- Retrying, help for someone stuck, and the beat after a multiple kill.
local Rig = require("rig")
local equal = Rig.equal

local function offer(t, player)
	local item = t:hud(player, "help")
	return if item and item.column[1].button == "help" then item.column[1].text else nil
end

local function press(t, player, button)
	assert(t:button(player, button))
	t:step(2)
end

local function fail(t, player)
	t:step(Rig.RELOAD)
	Rig.miss(t, player)
	press(t, player, "retry")
end

local function start_with_help(t, level, helps)
	t:start(level, { props = { help_after = 1 } })
	local player = game.players()[1]
	for _ = 1, helps do
		player:kill()
		press(t, player, "retry")
		press(t, player, "help")
	end
	return player
end

test("one key starts the level again, with the lives and the score that it began with", function(t)
	local player = Rig.start(t, "base:coop_01")
	local count = game.count()
	Rig.shoot(t, player, { game.bichos()[1] })
	fail(t, player)
	assert(game.tick < 3)
	equal(game.count(), count)
	equal(player.lives, 3)
	equal(player.score, 0)
end)

test("the key needs no wait after a game over", function(t)
	local player = Rig.start(t, "base:coop_01", { props = { lives = 1 } })
	Rig.miss(t, player)
	equal(game.outcome(), "lost")
	press(t, player, "retry")
	assert(game.outcome() == "running" and player.alive)
end)

test("among several people, only an admin may retry", function(t)
	t:start("base:coop_01", { players = 0 })
	local guest = t:join()
	local admin = t:join(nil, { admin = true })
	t:step()
	assert(not t:button(guest, "retry") and t:button(admin, "retry"))
end)

test("after three failures come the paths, the spot, slow motion and a skip, one for each failure", function(t)
	t:start("base:coop_03")
	local player = game.players()[1]
	fail(t, player)
	fail(t, player)
	for _, text in { "Show their paths", "Show where to stand", "Slow motion", "Skip this level" } do
		equal(offer(t, player), nil)
		fail(t, player)
		equal(offer(t, player), text)
		press(t, player, "help")
	end
	equal(game.outcome(), "won")
	Rig.next_level(t)
	equal(t:hud(player, "help"), nil)
end)

test("help draws paths, until it is turned off", function(t)
	local player = start_with_help(t, "base:coop_04", 1)
	t:step(30)
	assert(table.find(t:seen(), "base:path_dot"))
	press(t, player, "unaided")
	t:seen()
	t:step(30)
	assert(not table.find(t:seen(), "base:path_dot"))
end)

for _, helps in { 2, 3 } do
	test(`with {helps} helps, firing from the mark when it lights up wins a puzzle`, function(t)
		for _, level in { "base:coop_04", "base:coop_08" } do
			local player = start_with_help(t, level, helps)
			Rig.await(t, 3600, function()
				local mark = game.bichos("help_mark")[1]
				if mark and mark.aura and player.loaded then
					Rig.aim(t, player, mark.pos)
				end
				return game.outcome() == "won"
			end)
		end
	end)
end

test("a multiple kill has a bigger burst, and a beat of stillness only for someone alone", function(t)
	for players = 1, 2 do
		local player = Rig.start(t, "base:coop_01", { players = players })
		Rig.shoot(t, player, { game.bichos()[1], game.bichos()[2] })
		assert(table.find(t:seen(), "base:multi_burst"))
		equal(game.paused(), players == 1)
		t:step(5)
		assert(not game.paused())
	end
end)
