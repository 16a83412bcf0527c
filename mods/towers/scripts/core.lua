--!strict
-- What the creeps are after.
local Core = {}

function Core.on_touch(core: Bicho, other: Entity)
	if other:is("creep") then
		local creep = other :: Bicho
		game.emit("core_reached", core, creep.props.lives)
		creep:destroy(true)
	end
end

return Core
