--!strict
-- Brings dead bichos back, where they died and flying as they flew. Each costs one timer.
--
-- A script that uses it lends the timer a name:
--     MyMode.bring_back = Comeback.bring_back
local Comeback = {}

-- A hazard waits until no player is this near.
local CLEARANCE = 96
local RETRY_SECONDS = 0.5

-- Call it while the bicho can still be read.
function Comeback.schedule(rules: Rules, bicho: Bicho, seconds: number)
	local fields = { pos = bicho.pos, vel = bicho.vel, name = bicho.name, props = bicho.props }
	rules:after(seconds, "bring_back", bicho.type, fields)
end

function Comeback.bring_back(rules: Rules, kind: string, fields: SpawnFields)
	if game.is(kind, "hazard") and #game.near(fields.pos :: vector, CLEARANCE, "player") > 0 then
		rules:after(RETRY_SECONDS, "bring_back", kind, fields)
	else
		game.spawn(kind, fields)
	end
end

return Comeback
