--!strict
-- A list of everyone's health, which walls do not hide.
local Hud = {}

-- The list goes to every client, so it is refreshed seldom, and it has only as many lines as fit the screen.
local REFRESH_TICKS = 20
local LINES = 16

-- Lines stack in the order of their keys.
function Hud.key(player: Player): string
	return string.format("health_%08d", player.id)
end

function Hud.refresh()
	if game.tick % REFRESH_TICKS ~= 1 then
		return
	end
	for place, player in game.players() do
		if place <= LINES then
			local text: Text = { "{1}: {2}", player.name, if player.alive then player.health else 0 }
			game.hud(Hud.key(player), { at = "bottom_left", text = text, size = "small", color = player.color })
		end
	end
end

function Hud.clear(player: Player)
	game.hud(Hud.key(player), nil)
end

return Hud
