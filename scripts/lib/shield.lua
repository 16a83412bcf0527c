--!strict
-- Two kinds of shield, each shown as an aura. A guard stops everything for a while; armour stops one hit.
--
-- A mode that uses them calls `clear` in `on_spawn` and `absorbs` in `on_damage`. It lends the timer a name:
--     MyMode.show_shield = Shield.show_shield
local Shield = {}

-- Brains tell the shields apart by these.
Shield.GUARD_AURA = "#ffffff"
Shield.ARMOUR_AURA = "#ffb02e"

-- Broken armour leaves a guard this long, or a fireball would strike again on the next tick.
local GRACE_SECONDS = 0.5

local function show(player: Player)
	local data = player.data
	if data.guarded_until and game.tick < data.guarded_until then
		player.aura = Shield.GUARD_AURA
	else
		player.aura = if data.armoured then Shield.ARMOUR_AURA else nil
	end
end

function Shield.clear(player: Player)
	player.data.guarded_until, player.data.armoured = nil, nil
	show(player)
end

function Shield.guard(mode: Mode, player: Player, seconds: number)
	player.data.guarded_until = game.tick + math.round(seconds * 60)
	show(player)
	mode:after(seconds, "show_shield", player)
end

-- Ends a guard after this tick, so that the order of the tick's shots does not matter.
function Shield.lower_guard(player: Player)
	local guarded_until = player.data.guarded_until
	if guarded_until and guarded_until > game.tick then
		player.data.guarded_until = game.tick
		show(player)
	end
end

function Shield.armour(player: Player)
	player.data.armoured = true
	show(player)
end

function Shield.has_armour(player: Player): boolean
	return player.data.armoured == true
end

-- Whether a shield stops a hit on this player now. That uses up armour.
function Shield.absorbs(mode: Mode, player: Player): boolean
	local data = player.data
	if data.guarded_until and game.tick <= data.guarded_until then
		return true
	elseif data.armoured then
		data.armoured = nil
		game.effect("base:hurt", player)
		Shield.guard(mode, player, GRACE_SECONDS)
		return true
	end
	return false
end

-- The timer: takes the aura off a guard that has run out.
function Shield.show_shield(_: Mode, player: Player)
	if player.alive then
		show(player)
	end
end

return Shield
