--!strict
-- A player's HUD. The `value`s are for bots, and say no more than a person is shown.
local Robot = require("robots:robot")

local Panel = {}

local function gauge(at: string, template: string, amount: number, most: number, color: string): HudItem
	return { at = at, text = { template, amount, most }, bar = amount / most, color = color, value = amount }
end

local function rank(player: Player): HudItem
	local needs, reached = game.read("robots:ranks").experience, player.data.rank
	local from, to = needs[reached], needs[reached + 1]
	return {
		at = "top_left",
		text = { "{1}, rank {2}", { Robot.kind(player).title }, reached },
		bar = if to then (player.score - from) / (to - from) else 1,
		color = "#ffd84a",
		value = reached,
	}
end

-- An arrow toward a place, while the player roams.
local function compass(player: Player, place: Entity?, text: Text, color: string): HudItem?
	if not place or not Robot.roaming(player) then
		return nil
	end
	local eighth = math.round(game.angle(place.pos - player.pos) / 45) % 8
	return { at = "top_right", icon = `robots:arrow#{eighth}`, text = text, color = color }
end

local function ailment(at: string, robot: Entity?): HudItem?
	local status = robot and robot.data.status
	if not status then
		return nil
	elseif status.stun > 0 then
		return { at = at, icon = "robots:move_stun", text = "Stunned", color = "#ffe95a" }
	elseif status.burn > 0 then
		return { at = at, icon = "robots:move_fire", text = { "Burning: {1}", status.burn }, color = "#ff9a3c" }
	elseif status.boost > 0 then
		return { at = at, icon = "robots:move_boost", text = "Overclocked", color = "#ff6ad5" }
	end
	return nil
end

-- The damage that a hunter is readying and that a guard would soften, as a multiple of its power.
local function threat(foe: Entity): number
	local status, times = foe.data.status, 0
	if not foe:is("player") and status.move and status.stun == 0 then
		for _, effect in game.read(status.move :: string).effects do
			times += if effect.kind == "damage" or effect.kind == "drain" then effect.amount else 0
		end
	end
	return times
end

local function nameplate(foe: Entity): HudItem
	return {
		at = "top_right",
		text = { "{1}, rank {2}", Robot.name(foe), foe.data.rank },
		color = "#ffd84a",
		value = threat(foe),
	}
end

local function show_foe(player: Player, foe: Entity?)
	player:hud("foe_1_name", foe and nameplate(foe))
	player:hud("foe_2_hull", foe and gauge("top_right", "Hull {1}/{2}", foe.health, foe.max_health, "#ff6a7a"))
	player:hud("foe_3_status", ailment("top_right", foe))
end

function Panel.show(player: Player)
	local data = player.data
	local hull = if player.alive then player.health else 0
	player:hud("own_1_rank", rank(player))
	player:hud("own_2_hull", gauge("top_left", "Hull {1}/{2}", hull, player.max_health, "#6dff9c"))
	player:hud("own_3_energy", gauge("top_left", "Energy {1}/{2}", data.energy, Robot.max_energy(player), "#4ae3ff"))
	player:hud("own_4_status", ailment("top_left", player))
	player:hud("way_home", compass(player, if Robot.at_home(player) then nil else data.pad, "Safe zone", "#6dff9c"))
	player:hud("way_overseer", compass(player, game.bichos("overseer")[1], "Overseer", "#ff6a7a"))
	show_foe(player, data.status and data.status.foe)
end

return Panel
