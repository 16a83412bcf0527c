--!strict
-- Who reads a line of chat.
--
-- A hider's `/t` cannot go to the hiders, since whoever missed it would be a seeker. So it is a whisper, which all the
-- living nearby hear. A seeker's `/t` goes to the seekers, and `/t !text` is a whisper from anyone, so asking somebody
-- to whisper proves nothing.
local Roles = require("roles")

local Talk = {}

local EARSHOT = 260 -- In px.

local function within_earshot(speaker: Player): { Player }
	local listeners = {}
	for _, other in game.near(speaker.pos, EARSHOT, "player") do
		table.insert(listeners, other :: Player)
	end
	return listeners
end

function Talk.on_chat(mode: Mode, player: Player, text: string, to_team: boolean): (string, Audience?)
	if mode.data.phase == "over" then
		return text, nil
	elseif not Roles.is_living(player) then
		return text, Roles.ghosts()
	elseif not to_team then
		return text, nil
	end
	local whisper = string.match(text, "^!%s*(.+)")
	if Roles.is_seeker(player) and not whisper then
		return text, Roles.seekers()
	end
	return whisper or text, within_earshot(player)
end

return Talk
