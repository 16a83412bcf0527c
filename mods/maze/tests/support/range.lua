-- Sets up a duel along the top corridor of Circuit, which is open from x = 64 to 1280 and from y = 64 to 128.
local Range = {}

-- Returns a player who faces right, and another 300 px ahead who faces them. No pickup is left to interfere.
function Range.duel(t)
	t:start("maze:level_1", { players = 2, props = { countdown_seconds = 0 } })
	for _, bicho in game.bichos() do
		bicho.pos = vec(96, 992)
	end
	local a, b = table.unpack(game.players())
	a.pos, b.pos = vec(480, 96), vec(780, 96)
	t:aim(a, 0)
	t:aim(b, 180)
	return a, b
end

-- Fires once, and waits until the shot has arrived and any gun has reloaded.
function Range.shoot(t, player)
	t:press(player, "fire")
	t:step(45)
end

return Range
