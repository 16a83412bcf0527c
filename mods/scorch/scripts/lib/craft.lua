--!strict
-- A player's tank or ship: where it appears, its shield and its landings.

-- What a level's `place` function returns. A crate is dropped from `above`.
export type Place = { pos: vector, vel: vector?, aim: number?, above: vector? }

local PLACES_TRIED = 12
-- Hitting a wall faster than this, in px/s, costs health in proportion to the excess.
local SAFE_LANDING, DAMAGE_PER_SPEED = 170, 0.2

local Craft = {}

local function room_at(pos: vector): number
	local room = math.huge
	for _, kind in { "player", "asteroid" } do
		local other = game.nearest(pos, kind)
		if other then
			room = math.min(room, vector.magnitude(other.pos - pos) - other.size.x)
		end
	end
	return room
end

-- Of a few places that the level suggests, the one with the most room.
function Craft.far_place(): Place
	local best, most = nil, -math.huge
	for _ = 1, PLACES_TRIED do
		local place: Place = game.emit("place") or { pos = game.random_place(60) }
		local room = room_at(place.pos)
		if room > most then
			best, most = place, room
		end
	end
	return best :: Place
end

function Craft.put(player: Player, place: Place)
	player.pos = place.pos
	player.vel = place.vel or vector.zero
	player.aim = place.aim or game.angle(game.size / 2 - place.pos)
	player.data.last_vel = player.vel
	game.effect("scorch:warp", player)
end

function Craft.spawn(player: Player)
	local place = Craft.far_place()
	player:spawn(place.pos)
	player.avatar = game.props.avatar
	player.data.shield_ends = nil
	Craft.put(player, place)
end

function Craft.shield(player: Player, seconds: number)
	player.data.shield_ends = game.tick + seconds * 60
	player.aura = "cyan"
end

function Craft.is_shielded(player: Entity): boolean
	return player.data.shield_ends ~= nil
end

function Craft.tick(player: Player)
	local data = player.data
	-- A wall has taken the speed away by the time that `land` hears of it.
	data.last_vel = player.vel
	if data.shield_ends and game.tick >= data.shield_ends then
		data.shield_ends = nil
		player.aura = nil
	end
end

function Craft.land(player: Player, normal: vector)
	local excess = -vector.dot(player.data.last_vel, normal) - SAFE_LANDING
	if excess > 0 then
		player:damage(math.ceil(excess * DAMAGE_PER_SPEED))
	end
end

return Craft
