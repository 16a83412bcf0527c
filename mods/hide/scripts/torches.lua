--!strict
-- A lit torch shows its bearer all round and kindles lanterns fast, but is seen from afar. It burns on when dropped.
local Torches = {}

local LIGHT = 170 -- In px.
local EMBER = 18 -- A cold torch on the ground glows enough to be found.
local IN_HAND = vec(20, -6)

local function set_burning(torch: Bicho, burning: boolean)
	torch.data.burning = burning
	torch.clip = if burning then "burning" else "cold"
	torch.light = if burning then LIGHT elseif torch.parent then 0 else EMBER
end

function Torches.has_flame(player: Player): boolean
	local torch: Bicho? = player.data.torch
	return torch ~= nil and torch.data.burning
end

-- The torch on the ground that this player could take.
function Torches.in_reach(player: Player, reach: number): Bicho?
	if not player.data.torch then
		for _, torch in game.near(player.pos, reach, "torch") do
			if not torch.parent then
				return torch :: Bicho
			end
		end
	end
	return nil
end

function Torches.take(player: Player, torch: Bicho)
	player.data.torch = torch
	torch:attach(player, IN_HAND)
	set_burning(torch, true)
	game.effect("strike", torch)
end

function Torches.toggle(player: Player)
	local torch: Bicho? = player.data.torch
	if torch then
		set_burning(torch, not torch.data.burning)
		game.effect(if torch.data.burning then "strike" else "douse", torch)
	end
end

function Torches.drop(player: Player)
	local torch: Bicho? = player.data.torch
	if torch then
		player.data.torch = nil
		torch:detach()
		torch.pos = player.pos -- The hand may be inside a wall.
		set_burning(torch, torch.data.burning)
	end
end

return Torches
