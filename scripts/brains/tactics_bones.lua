--!strict
-- What a cooperative bot knows of the Bone King. coop_tactics.lua describes the hooks.
local Tactics = {}

local KING_WORTH = 0.15

-- His ward shows as an aura.
function Tactics.worth(_bot: Bot, bicho: Bicho): number?
	if bicho.type ~= "base:bone_king" then
		return nil
	end
	return if bicho.aura then 0 else KING_WORTH
end

return Tactics
