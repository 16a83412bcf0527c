--!strict
-- Holds back each bicho whose spawn has the prop `wave`, from 2 up, until the wave before it is gone.
local Waves = {}

-- In px. A hazard that would appear this near a player appears at its mirror image instead.
local CLEARANCE = 200

type Held = { kind: string, fields: SpawnFields }

local function show(level: Level)
	local text = { "Wave {1} of {2}", level.data.mirror_wave, #level.data.mirror_waves }
	game.hud("wave", { at = "top_right", text = text, size = "small" })
end

local function release(held: Held)
	local pos, vel = held.fields.pos :: vector, held.fields.vel :: vector
	local image = vec(game.size.x - pos.x, pos.y)
	local is_unfair = game.is(held.kind, "hazard") and #game.near(pos, CLEARANCE, "player") > 0
	if is_unfair and game.route(pos, image) then
		pos, vel = image, vel * vec(-1, 1)
	end
	game.effect("base:appear", game.spawn(held.kind, { pos = pos, vel = vel, props = held.fields.props }))
end

function Waves.on_start(level: Level)
	local waves: { { Held } } = { {} }
	for _, bicho in game.bichos() do
		local wave = bicho.alive and bicho.props.wave
		if wave and wave > 1 then
			for index = #waves + 1, wave do
				waves[index] = {}
			end
			local fields: SpawnFields = { pos = bicho.pos, vel = bicho.vel, props = bicho.props }
			table.insert(waves[wave], { kind = bicho.type, fields = fields })
			bicho:destroy(true)
		end
	end
	level.data.mirror_waves, level.data.mirror_wave = waves, 1
	show(level)
end

Waves.restarted = Waves.on_start

function Waves.targets_to_come(level: Level): number
	local count = 0
	for wave = level.data.mirror_wave + 1, #level.data.mirror_waves do
		count += #level.data.mirror_waves[wave]
	end
	return count
end

function Waves.on_tick(level: Level)
	local data = level.data
	if data.mirror_wave < #data.mirror_waves and game.count("bicho") == 0 then
		data.mirror_wave += 1
		for _, held in data.mirror_waves[data.mirror_wave] do
			release(held)
		end
		show(level)
	end
end

return Waves
