--!strict
-- The last scene: the best three on the podium, and the trophy for one of them.
local Standings = require("party:standings")

local Ceremony = { on_join = Standings.show, on_leave = Standings.show }

local SECONDS = 7
local CONFETTI_TICKS = 30
local PODIUM_SIZE = vec(64, 64)

-- The level has a zone for each step, the highest first.
local function fill_podium(order: { Player })
	for place, step in game.zones() do
		local player = order[place]
		if player and player.alive then
			player.pos, player.size, player.can_move = step.pos, PODIUM_SIZE, false
		end
	end
end

local function announce(party: Rules, winner: Player, second: Player?)
	local text: { any } = { "{1} wins the party!", winner.name }
	local is_tie = second ~= nil and Standings.of(party, second).points == Standings.of(party, winner).points
	game.say(text)
	game.hud("winner", {
		at = "center",
		offset = vec(0, -170),
		text = text,
		detail = if is_tie then "Level on points, and ahead on the tie-break." else nil,
		size = "large",
		color = "yellow",
		boxed = true,
	})
	game.sound("base:win")
end

function Ceremony.on_start(party: Rules)
	local order = Standings.order(party)
	party.data.scene.winner = order[1]
	Standings.show(party)
	fill_podium(order)
	if order[1] then
		announce(party, order[1], order[2])
	end
	game.next_round(nil)
end

function Ceremony.on_tick(party: Rules)
	if game.tick % CONFETTI_TICKS == 1 then
		game.effect("party:confetti", game.size * vec(0.1 + 0.8 * game.random(), 0.1 + 0.4 * game.random()))
	end
	if game.tick == SECONDS * 60 then
		local winner: Player = party.data.scene.winner
		if table.find(game.players(), winner) then
			game.win(winner)
		else
			game.draw()
		end
	end
end

function Ceremony.on_end(party: Rules)
	local cells = {}
	for _, player in game.players() do
		cells[player] = tostring(Standings.of(party, player).wins)
	end
	game.column("Games won", cells)
end

-- Party poppers earn no awards.
function Ceremony.counts_shots(): boolean
	return false
end

return Ceremony
