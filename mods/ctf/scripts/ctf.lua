--!strict
-- What capture the flag adds to a team match: the hook's key, and respawning at home.
local Places = require("base:places")
local Team = require("base:team")

local Ctf = table.clone(Team)

-- Makes a player wait for their hook until a tick, or with nil gives it to them.
local function set_hook(player: Player, ready_tick: number?)
	player.data.hook_ready = ready_tick
	player:hud("hook", { at = "bottom_right", icon = "hook", countdown = ready_tick })
end

function Ctf.on_spawn(mode: Mode, player: Player)
	Team.on_spawn(mode, player)
	set_hook(player, nil)
end

function Ctf.on_action(mode: Mode, player: Player, action: string, down: boolean)
	-- The countdown that stops shots stops hooks too.
	if action == "grapple" and down and player.alive and player.can_fire and not player.data.hook_ready then
		set_hook(player, game.tick + math.round(mode.props.hook_reload * 60))
		mode:after(mode.props.hook_reload, "reload_hook", player, player.data.hook_ready)
		game.spawn("hook", { pos = player.pos, owner = player })
	end
end

-- The timer. Since it was set, the player may have died and thrown again.
function Ctf.reload_hook(_: Mode, player: Player, ready_tick: number)
	if player.alive and player.data.hook_ready == ready_tick then
		set_hook(player, nil)
	end
end

-- Players come back in the area of their team's start.
function Ctf.respawn_place(_: Mode, player: Player): vector?
	for _, start in game.starts() do
		if start.team == player.team then
			return Places.safe(player, start)
		end
	end
	return nil
end

-- Whatever happened to the flags and the guardian while one team was alone does not count.
function Ctf.round_restarted(mode: Mode)
	if game.tick > 0 then
		game.reset()
		-- The bichos that were waiting to come back are back already.
		mode:cancel("bring_back")
	end
end

return Ctf
