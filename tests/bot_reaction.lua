-- What brains are told of the past by "base:reaction".
local Reaction = require("base:reaction")
local Skill = require("base:skill")

local TURN_TICKS = 6

local function begin(t: Test, skill: string)
	t:start("base:ffa_1")
	return { player = game.players()[1], data = {}, skill = skill }
end

local function now()
	return game.tick
end

for _, skill in { "easy", "normal", "hard", "expert" } do
	test(`a glance reaches a bot of skill {skill} one reaction time later`, function(t)
		local bot, arrivals = begin(t, skill), 0
		for _ = 1, 60 do
			local seen = Reaction.look(bot, TURN_TICKS, now)
			assert(not seen or game.tick - seen == Skill.of(bot).reaction_ticks)
			arrivals += if seen then 1 else 0
			t:step()
		end
		assert(arrivals >= 4)
	end)

	test(`a bot of skill {skill} recalls a thing on the first turn after its reaction time`, function(t)
		local bot = begin(t, skill)
		local first = game.tick
		while not Reaction.recall(bot, "clock", game.tick) and game.tick < first + 60 do
			t:step(TURN_TICKS)
		end
		assert(game.tick - first >= Skill.of(bot).reaction_ticks)
		assert(game.tick - first == math.round(Reaction.seconds(bot, TURN_TICKS) * 60))
	end)
end

test("a bot does not act on what it saw before a long break", function(t)
	local bot = begin(t, "expert")
	Reaction.recall(bot, "clock", game.tick)
	t:step(120)
	assert(not Reaction.recall(bot, "clock", game.tick))
end)
