--!strict
-- Health on the HUD: a player's own, and a list of everyone's, which walls do not hide.
local Hud = {}

local OWN_TICKS = 4
-- The list goes to every client, so it is refreshed seldom, and it has only as many lines as fit the screen.
local LIST_TICKS = 20
local LIST_LINES = 16

local function health_of(player: Player): number
	return if player.alive then player.health else 0
end

local function list_key(player: Player): string
	return `health_{player.id}`
end

local function show_own(player: Player)
	local health = health_of(player)
	player:hud("health", {
		at = "bottom_left",
		text = { "Health {1}", health },
		size = "large",
		bar = health / player.max_health,
		color = if health > 30 then "green" else "red",
	})
end

local function show_in_list(player: Player)
	game.hud(list_key(player), {
		at = "top_left",
		text = { "{1} {2}", player.name, health_of(player) },
		size = "small",
		color = player.color,
	})
end

function Hud.refresh()
	for place, player in game.players() do
		if game.tick % OWN_TICKS == 1 then
			show_own(player)
		end
		if game.tick % LIST_TICKS == 1 and place <= LIST_LINES then
			show_in_list(player)
		end
	end
end

function Hud.clear(player: Player)
	game.hud(list_key(player), nil)
end

return Hud
