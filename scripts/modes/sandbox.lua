--!strict
-- The mode with no rules: everyone is in the arena, and nobody dies.
local Sandbox = {}

function Sandbox.on_start(_: Mode)
	for _, player in game.players() do
		player:spawn()
	end
end

function Sandbox.on_join(_: Mode, player: Player, starting: boolean)
	if not starting then
		player:spawn()
	end
end

function Sandbox.on_damage(_: Mode, damage: Damage): boolean
	return not damage.target:is("player")
end

return Sandbox
