--!strict
-- Whoever destroys the overseer wins. If time runs out first, the most experienced of two or more players does.
local Referee = require("base:referee")

local Overthrow = {}

function Overthrow.on_start(self: Goal)
	game.hud("clock", { at = "top", countdown = game.tick + self.props.round_seconds * 60 })
	self:after(self.props.round_seconds, "time_up")
end

function Overthrow.battle_began(_: Goal, attacker: Player, defender: Entity)
	if defender:is("overseer") then
		game.say({ "{1} challenges the overseer!", attacker.name })
	end
end

function Overthrow.on_destroy(_: Goal, bicho: Bicho, by: Player?)
	if by and bicho:is("overseer") then
		game.win(by)
	end
end

function Overthrow.time_up(_: Goal)
	local players = game.players()
	if #players < 2 then
		game.lose()
	else
		Referee.decide(Referee.scores(players))
	end
end

return Overthrow
