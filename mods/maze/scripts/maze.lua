--!strict
-- The stock rules between players, with guns, pickups that come back, and everyone's health on show.
local Comeback = require("base:comeback")
local Guns = require("maze:guns")
local Hud = require("maze:hud")
local Pvp = require("base:pvp")

local Maze = table.clone(Pvp)

-- Nobody should appear with a wall in their face.
local function face_longest_view(player: Player)
	local longest = 0
	for aim = 0, 270, 90 do
		local wall = game.raycast(player.pos, player.pos + game.heading(aim) * game.size)
		local length = vector.magnitude(wall - player.pos)
		if length > longest then
			player.aim, longest = aim, length
		end
	end
end

-- The start whose nearest living player is farthest away.
function Maze.respawn_place(_mode: Mode): vector?
	local best, most = nil, -1
	for _, start in game.starts() do
		local foe = game.nearest(start.pos, "player")
		local room = if foe then vector.magnitude(foe.pos - start.pos) else game.random()
		if room > most then
			best, most = start.pos, room
		end
	end
	return best
end

function Maze.on_leave(mode: Mode, player: Player)
	Pvp.on_leave(mode, player)
	Hud.clear(player)
end

function Maze.on_spawn(mode: Mode, player: Player)
	Pvp.on_spawn(mode, player)
	Guns.give(player, "maze:blaster")
	face_longest_view(player)
	player:hud("killer", nil)
end

function Maze.on_shot(mode: Mode, shot: Shot)
	Pvp.on_shot(mode, shot)
	Guns.spend(shot.player)
end

function Maze.on_kill(mode: Mode, killer: Player, victim: Player)
	Pvp.on_kill(mode, killer)
	killer:sound("maze:frag")
	victim:hud("killer", { at = "center", text = { "Shot by {1}", killer.name }, boxed = true })
end

function Maze.on_destroy(mode: Mode, bicho: Bicho)
	if bicho:is("pickup") then
		Comeback.schedule(mode, bicho, bicho.props.returns)
	end
end

function Maze.on_tick(_mode: Mode)
	Hud.refresh()
end

return Maze
