--!strict
-- Brings the lobby's bichos back, so that there is always something to shoot while players gather.
local Comeback = require("base:comeback")

local Lobby = { bring_back = Comeback.bring_back }

function Lobby.bicho_shot(level: Level, bicho: Bicho)
	Comeback.schedule(level, bicho, level.props.return_seconds)
end

return Lobby
