-- Skill beats spam, and each skill beats the one below.
local Blind = require("blind")
local Ring = require("ring")

local STAGES = 10
local SKILLS = { "easy", "normal", "hard", "expert" }

test("ways of playing that never look win at most one duel in ten", function(t)
	local wins = 0
	for index, way in Blind.WAYS do
		wins += if Blind.wins(t, way, `base:ffa_{index % STAGES + 1}`, "base:duel", index) then 1 else 0
	end
	assert(wins <= #Blind.WAYS / 10, `{wins} wins`)
end)

test("walking at random and firing does not win a free for all", function(t)
	assert(not Blind.wins(t, Blind.WAYS[2], "base:ffa_5", "base:ffa", 1))
end)

for rank = 2, #SKILLS do
	test(`{SKILLS[rank]} wins most duels with {SKILLS[rank - 1]}`, function(t)
		local wins = 0
		for stage = 1, STAGES do
			local skill = { SKILLS[rank], SKILLS[rank - 1] }
			t:start(`base:ffa_{stage}`, { mode = "duel", players = 0, bots = 2, seed = stage, skill = skill })
			Ring.play_out(t, math.huge)
			wins += if t:winner() == game.players()[1] then 1 else 0
		end
		assert(wins > STAGES / 2, `{wins} wins`)
	end)
end

test("no bot fires at someone who appears in line within 150 ms", function(t)
	for seed = 1, 10 do
		t:start("base:ffa_1", { bots = 1, seed = seed, skill = "expert" })
		Ring.clear()
		local idle, bot = table.unpack(game.players())
		bot.can_move = false
		idle.pos, bot.pos = vec(100, 100), vec(500, 400)
		t:step(Ring.COUNTDOWN + seed)
		idle.pos = vec(100, 400)
		t:step(9)
		assert(idle.alive)
		t:step(30)
		assert(not idle.alive)
	end
end)
