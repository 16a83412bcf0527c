-- Sets up a fight in the Courtyard.
local Yard = {}

-- The middle of the open strip along the top. The wall above it ends at y = 128.
Yard.SPOT = vec(512, 224)

-- Returns a player who faces right, and another within reach who faces them. No bicho is left to interfere.
function Yard.duel(t, props)
	t:start("swords:level_1", { players = 2, props = props })
	for _, bicho in game.bichos() do
		bicho:destroy(true)
	end
	local a, b = table.unpack(game.players())
	a.pos, a.aim = Yard.SPOT, 0
	b.pos, b.aim = Yard.SPOT + vec(50, 0), 180
	return a, b
end

function Yard.swing(t, player)
	t:press(player, "fire")
	t:step()
end

return Yard
