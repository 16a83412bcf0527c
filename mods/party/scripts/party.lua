--!strict
-- The playlist's script: a card, a game, a card, a game, and at last the ceremony. Each of the three is a scene, with
-- the handlers of a rules script, and this passes every event to the scene that is on.
local Ceremony = require("party:ceremony")
local Contest = require("party:contest")
local Interlude = require("party:interlude")
local Programme = require("party:programme")
local Standings = require("party:standings")

local Party = {}

local SCENES: { [string]: any } = { [Programme.INTERLUDE] = Interlude, [Programme.CEREMONY] = Ceremony }

local function relay(name: string): (Rules, ...any) -> any
	return function(party: Rules, ...: any): any
		local scene: { [string]: (Rules, ...any) -> any } = SCENES[game.level] or Contest
		local handler = scene[name]
		return if handler then handler(party, ...) else nil
	end
end

-- `data` lasts for the whole playlist, so what belongs to one round is kept in `data.scene`.
function Party.on_start(party: Rules)
	party.data.scene = {}
	for _, player in game.players() do
		Standings.enrol(party, player)
	end
	relay("on_start")(party)
end

function Party.on_join(party: Rules, player: Player, starting: boolean)
	if not starting then
		Standings.enrol(party, player)
		relay("on_join")(party, player)
	end
end

Party.on_leave = relay("on_leave")
Party.on_tick = relay("on_tick")
Party.on_shot = relay("on_shot")
Party.on_death = relay("on_death")
Party.on_end = relay("on_end")
Party.gate_passed = relay("gate_passed")
Party.counts_shots = relay("counts_shots")

return Party
