--!strict
-- A shot that hits no enemy reloads slowly, inside a ring that everyone sees.
--
-- A mode that uses it declares `miss_seconds`, `reload_boost` and `dark`, calls `judge` in `on_shot`, and calls `clear`
-- when a player spawns, dies or leaves. It lends the timer a name:
--     MyMode.fill_ring = Misses.fill_ring
local Countdown = require("base:countdown")
local Teams = require("base:teams")

local Misses = {}

local RING_CELLS = 6
-- In the dark, a miss lights up whoever fired it.
local GLOW = 110
local ADVICE = "A miss reloads slowly. Strike while their ring is red."

local function hit_an_enemy(shot: Shot): boolean
	for _, hit in shot.hits do
		if hit.type == "player" and Teams.is_enemy(shot.player, hit) then
			return true
		end
	end
	return false
end

function Misses.clear(player: Player)
	local ring = player.data.reload_ring
	player.data.reload_ring = nil
	if ring then
		player:hud("miss", nil)
	end
	if ring and ring.alive then
		ring:destroy(true)
	end
end

-- The reload after a miss, for one whose usual reload is multiplied by `boost`. A miss gets half of that gain.
function Misses.seconds(miss_seconds: number, boost: number): number
	return miss_seconds * (1 + boost) / 2
end

-- A projectile has hit nothing yet, so it is never a miss.
function Misses.judge(mode: Mode, shot: Shot)
	local player = shot.player
	local boost = if player.data.powers and player.data.powers.reload then mode.props.reload_boost else 1
	local seconds = Misses.seconds(mode.props.miss_seconds or 0, boost)
	if seconds <= player.reload or not player.alive or #shot.projectiles > 0 or hit_an_enemy(shot) then
		return
	end
	Misses.clear(player)
	if not player.data.has_missed then
		player.data.has_missed = true
		player:hud("miss", { text = ADVICE, boxed = true })
	end
	local ring = game.spawn("base:reload_ring", { pos = player.pos })
	ring:attach(player)
	ring.light = if mode.props.dark then GLOW else 0
	player.data.reload_ring, player.can_fire = ring, false
	for cell = 1, RING_CELLS do
		mode:after(seconds * cell / RING_CELLS, "fill_ring", player, ring.id, cell)
	end
end

-- The timer. Since it was set, the player may have left, or died and missed again.
function Misses.fill_ring(mode: Mode, player: Player, ring_id: number, cell: number)
	local ring = player.alive and player.data.reload_ring
	if not ring or ring.id ~= ring_id then
		return
	elseif cell == RING_CELLS then
		Misses.clear(player)
		Countdown.hold_fire(mode, player)
	elseif ring.alive then
		ring.sprite = `base:reload_ring#{cell}`
	end
end

return Misses
