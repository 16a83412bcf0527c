-- The card before a game, and the order of the games.
local Evening = require("evening")
local Games = require("games")
local Programme = require("programme")

test("a party opens with the card of its first game, which starts after 8 s", function(t)
	local player = Evening.start(t, { players = 1, bots = 3 })
	local lines, picture = t:hud(player, "card").column, game.find("poster").sprite
	assert(t:hud(player, "count").text == "Game 1 of 6" and #t:hud(player, "standings").column == 4)
	t:step(8 * 60 - 2)
	assert(game.level == Evening.CARD)
	t:step(4)
	local round = game.playlist.rounds[game.playlist.round]
	assert(game.mode ~= "party:stage" and picture == round.picture)
	assert(lines[1].text == round.title and lines[2].text == round.about and lines[3].text == round.controls)
end)

test("the card goes when every person has fired, and no bot is waited for", function(t)
	local first, second = Evening.start(t, { players = 2, bots = 2 })
	t:press(first, "fire")
	t:step(180)
	assert(game.level == Evening.CARD and first.aura and not second.aura)
	t:press(second, "fire")
	t:step(3)
	assert(game.level ~= Evening.CARD)
end)

test("a press at once still leaves the card up for a moment", function(t)
	t:press(Evening.start(t, { players = 1 }), "fire")
	t:step(60)
	assert(game.level == Evening.CARD)
	t:step(35)
	assert(game.level ~= Evening.CARD)
end)

test("someone who leaves is not waited for", function(t)
	local first, second = Evening.start(t, { players = 2 })
	t:press(first, "fire")
	t:step(120)
	t:leave(second)
	t:step(3)
	assert(game.level ~= Evening.CARD)
end)

test("all eleven games come before any comes again, and none twice in a row", function(t)
	Evening.start(t, { players = 1 })
	local party, last = { data = {} }, nil
	for _ = 1, 40 do
		local played = {}
		for number = 1, 11 do
			local round = Programme.rounds()[Programme.draw(party)]
			assert(not table.find(played, round.mode) and round.mode ~= last)
			assert(round.picture and round.controls ~= "" and Games.aim(round.mode))
			played[number], last = round.mode, round.mode
		end
	end
end)

test("the seed shuffles the games", function(t)
	local openers = {}
	for seed = 1, 8 do
		local title = t:hud(Evening.start(t, { players = 1, seed = seed }), "card").column[1].text
		if not table.find(openers, title) then
			table.insert(openers, title)
		end
	end
	assert(#openers >= 3)
end)
