--!strict
-- Team match: red against blue. Until both have a player, it is only a warm-up.
local Pvp = require("base:pvp")
local Teams = require("base:teams")

local Team = table.clone(Pvp)

local function check_opposition(mode: Mode)
	mode.data.opposed = Teams.are_opposed()
	local notice: HudItem = { at = "top", text = "Waiting for a player on the other team" }
	game.hud("waiting", if mode.data.opposed then nil else notice)
end

function Team.on_start(mode: Mode)
	Teams.deal()
	check_opposition(mode)
	Pvp.on_start(mode)
end

function Team.on_join(mode: Mode, player: Player, starting: boolean)
	if starting then
		Teams.keep(player)
		return
	end
	local warming_up = not mode.data.opposed
	Teams.admit(player)
	check_opposition(mode)
	if warming_up and mode.data.opposed then
		Pvp.open_round(mode, game.players())
	else
		Pvp.on_join(mode, player, starting)
	end
end

function Team.on_leave(mode: Mode, player: Player)
	Pvp.on_leave(mode, player)
	if mode.data.opposed and not Teams.are_opposed() and game.outcome() == "running" then
		Team.on_start(mode)
	end
end

function Team.on_death(mode: Mode, victim: Player, killer: Player?)
	if victim.lives == 1 and not mode.data.opposed then
		victim.lives += mode.props.lives
	end
	Pvp.on_death(mode, victim, killer)
end

return Team
