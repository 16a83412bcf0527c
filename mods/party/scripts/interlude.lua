--!strict
-- The scene before a game: its card and the standings, until the time is up or every person has fired.
local Games = require("party:games")
local Programme = require("party:programme")
local Standings = require("party:standings")

local Interlude = { on_join = Standings.show, on_leave = Standings.show }

-- A key that is still being pressed from the last game must not take the card away unseen.
local LEAST_SECONDS = 1.5
-- From the HUD's "center" to under the poster, in points.
local CARD_OFFSET = vec(0, 172)

local function show_card(party: Rules, round: PlaylistRound)
	local lines: { HudItem } = {
		{ text = round.title, size = "large", color = "cyan" },
		{ text = round.about, size = "small" },
		{ text = round.controls },
		{ text = Games.aim(round.mode), color = "yellow" },
	}
	game.hud("card", { at = "center", offset = CARD_OFFSET, column = lines, boxed = true })
	local count: { any } = { "Game {1} of {2}", Standings.played(party) + 1, party.props.rounds }
	game.hud("count", { at = "top_left", text = count })
	local poster = game.find("poster")
	if poster then
		poster.sprite = round.picture
	end
end

-- Bots are not waited for, and with nobody else the card has its full time.
local function everyone_is_ready(party: Rules): boolean
	local people = 0
	for _, player in game.players() do
		if not player.bot then
			if not party.data.scene.ready[player] then
				return false
			end
			people += 1
		end
	end
	return people > 0
end

function Interlude.on_start(party: Rules)
	local data = party.data
	data.coming = data.coming or Programme.draw(party)
	data.scene.ready, data.scene.ends = {}, math.round(party.props.card_seconds * 60)
	show_card(party, Programme.rounds()[data.coming])
	Standings.show(party)
	game.hud(
		"ready",
		{ at = "top_left", text = "Starts in", detail = "Fire when you are ready.", countdown = data.scene.ends }
	)
	game.next_round(data.coming)
end

function Interlude.on_shot(party: Rules, shot: Shot)
	local player = shot.player
	if not party.data.scene.ready[player] then
		party.data.scene.ready[player], player.aura = true, "green"
		game.popup("Ready!", player.pos, "green")
	end
end

function Interlude.on_tick(party: Rules)
	if game.tick >= party.data.scene.ends or (game.tick >= LEAST_SECONDS * 60 and everyone_is_ready(party)) then
		game.next_round(party.data.coming, true)
	end
end

return Interlude
