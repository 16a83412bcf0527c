--!strict
-- After the level's own curtain of fire come more waves, each when the last is out. Rings warn of where.
local Level = {}

local FIREBALL = "base:fireball"
local WARNING_SECONDS, WARNING_COLOR = 1.2, "#ff8020"
-- In px: between the fireballs of a curtain, and half the width of its gap.
local SPACING, HALF_GAP = 64, 100

-- One that orbits `pos` first shows at its `entry`.
type Fire = { pos: vector, entry: vector?, vel: vector?, motion: string?, delay: number? }

-- A line of fire between two points, with a gap about a third.
local function curtain(wave: { Fire }, from: vector, to: vector, gap: vector, vel: vector)
	for distance = 0, vector.magnitude(to - from), SPACING do
		local pos = from + vector.normalize(to - from) * distance
		if vector.magnitude(pos - gap) > HALF_GAP then
			wave[#wave + 1] = { pos = pos, vel = vel }
		end
	end
end

-- Fireballs that circle one centre, evenly spaced. A negative period goes anticlockwise.
local function wheel(wave: { Fire }, centre: vector, radius: number, period: number, count: number)
	for index = 0, count - 1 do
		local motion = `Orbit(radius: {radius}, period: {period})`
		local delay = math.abs(period) * index / count
		wave[#wave + 1] = { pos = centre, entry = centre + vec(radius, 0), motion = motion, delay = delay }
	end
end

local function waves(): { { Fire } }
	local wheels: { Fire }, crossfire: { Fire }, hunters: { Fire } = {}, {}, {}
	wheel(wheels, vec(210, 200), 110, 3, 4)
	wheel(wheels, vec(814, 420), 110, -3, 4)
	curtain(crossfire, vec(32, 30), vec(992, 30), vec(256, 30), vec(0, 110))
	curtain(crossfire, vec(994, 96), vec(994, 736), vec(994, 512), vec(-140, 0))
	wheel(hunters, vec(512, 330), 200, 5, 6)
	for _, corner in { vec(40, 40), vec(984, 40), vec(40, 728), vec(984, 728) } do
		hunters[#hunters + 1] = { pos = corner, motion = "Seek(speed: 85)" }
	end
	return { wheels, crossfire, hunters }
end

function Level.on_start(level: Level)
	level.data.waves, level.data.lighting, level.data.to_come = waves(), 0, 0
	for _, wave in level.data.waves do
		level.data.to_come += #wave
	end
end

function Level.targets_to_come(level: Level): number
	return level.data.to_come
end

function Level.light(level: Level, fire: Fire)
	local fireball = game.spawn(FIREBALL, { pos = fire.pos, vel = fire.vel })
	if fire.motion then
		fireball:set_motion(fire.motion)
	end
	level.data.lighting -= 1
	level.data.to_come -= 1
end

function Level.warn(level: Level, fire: Fire)
	game.effect("base:hazard_warning", fire.entry or fire.pos, WARNING_COLOR)
	level:after(WARNING_SECONDS, "light", fire)
end

function Level.on_tick(level: Level)
	if game.count(FIREBALL) + level.data.lighting > 0 or #level.data.waves == 0 then
		return
	end
	local wave = table.remove(level.data.waves, 1) :: { Fire }
	level.data.lighting = #wave
	game.sound("base:go")
	for _, fire in wave do
		level:after(fire.delay or 0, "warn", fire)
	end
end

return Level
