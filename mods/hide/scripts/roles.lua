--!strict
-- Who is a seeker, and who is a ghost. A role lives only in `player.data`, which no client is sent: teams, avatars,
-- weapons, scores and the shared HUD are public, so they are the same for both sides until `reveal`.
local Roles = {}

export type Role = "hiders" | "seekers"

local PLAYERS_PER_SEEKER = 3.5
local GHOST_SPEED = 240

function Roles.is_seeker(player: Player): boolean
	return player.data.role == "seekers"
end

-- Whether they are in the game and not a ghost. A spectator is not.
function Roles.is_living(player: Player): boolean
	return player.alive and not player.data.ghost
end

-- Whether they may grab, or as a seeker snuff a lantern.
function Roles.is_ready(player: Player): boolean
	return Roles.is_living(player) and game.tick >= (player.data.ready_at or math.huge)
end

-- The wait is kept in `data`, since `can_fire` and `reload` are public.
function Roles.rest(player: Player, seconds: number)
	player.data.ready_at = game.tick + math.round(seconds * 60)
end

local function players_who(passes: (Player) -> boolean): { Player }
	local found = {}
	for _, player in game.players() do
		if passes(player) then
			table.insert(found, player)
		end
	end
	return found
end

-- The living players of one side.
function Roles.living(role: Role): { Player }
	return players_who(function(player)
		return Roles.is_living(player) and player.data.role == role
	end)
end

function Roles.ghosts(): { Player }
	return players_who(function(player)
		return not Roles.is_living(player)
	end)
end

-- Ghosts included.
function Roles.seekers(): { Player }
	return players_who(Roles.is_seeker)
end

-- Those who picked this side in the lobby, or with nil neither.
local function who_picked(role: Role?): { Player }
	return players_who(function(player)
		return player.data.picked == role
	end)
end

-- Chooses the seekers, and gives each a pair of horns that only seekers see. With `wanted` at 0 the crowd decides how
-- many. People have the side that they picked, unless that leaves the other empty.
function Roles.deal(wanted: number)
	local crowd = #game.players()
	local willing, undecided, unwilling = who_picked("seekers"), who_picked(nil), who_picked("hiders")
	local count = if wanted > 0 then wanted else crowd // PLAYERS_PER_SEEKER
	count = math.clamp(count, #willing, #willing + #undecided)
	for _ = 1, math.clamp(count, 1, crowd - 1) do
		local pool = if willing[1] then willing elseif undecided[1] then undecided else unwilling
		local seeker = table.remove(pool, game.random(#pool)) :: Player
		seeker.data.role = "seekers"
	end
	local seekers = Roles.seekers()
	for _, seeker in seekers do
		local horns = game.spawn("horns", { pos = seeker.pos })
		horns.seen_by = seekers
		horns:attach(seeker, vec(0, -22))
		seeker.data.horns = horns
	end
end

-- An audience is a fixed list, so it is set again whenever there is a new ghost.
function Roles.make_ghost(player: Player)
	player.data.ghost = true
	player.sprite, player.speed = "ghost", GHOST_SPEED
	player.sees_all, player.shootable, player.can_fire = true, false, false
	local ghosts = Roles.ghosts()
	for _, ghost in ghosts do
		ghost.seen_by = ghosts
	end
end

-- Shows everything to everyone. Only now do the sides become teams, so that one can win.
function Roles.reveal()
	for _, player in game.players() do
		player.team = player.data.role
		player.seen_by, player.label = nil, player.name
		player.sees_all, player.can_fire = true, false
	end
	for _, horns in game.bichos("horns") do
		horns.seen_by = nil
	end
end

return Roles
