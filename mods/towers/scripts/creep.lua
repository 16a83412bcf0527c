--!strict
-- A creep has no `on_tick`: the engine walks it to its target, and it costs Lua nothing until it is hit.
local Creep = {}

local CHILL_SECONDS = 1.5
local CHILL_TINT = "#7fc8ff"
-- However thick the armour, this share of a hit gets through.
local LEAST_DAMAGE = 0.25
local LAYING_SECONDS = 3
-- Creeps differ in speed by up to this share, which strings a crowd out.
local PACE_SPREAD = 0.12
local BROOD_SCATTER = 5

local function set_pace(creep: Bicho, share: number)
	local motion = if creep:is("flyer") then "Seek" else "Navigate"
	creep:set_motion(`{motion}(speed: {math.round(creep.data.speed * share)})`)
end

-- Sends a creep toward a point, with its health multiplied by `toughness`.
function Creep.release(kind: string, pos: vector, goal: vector, toughness: number): Bicho
	local creep = game.spawn(kind, { pos = pos })
	creep.max_health = math.max(1, creep.max_health * toughness)
	creep.health = creep.max_health
	creep.target = goal
	creep.data.goal = goal
	creep.data.toughness = toughness
	return creep
end

function Creep.hurt(creep: Bicho, damage: number, pierces: boolean?, by: Player?)
	if creep.alive then
		local armour = if pierces then 0 else creep.props.armour
		creep:damage(math.max(damage - armour, damage * LEAST_DAMAGE, 1), by)
	end
end

-- Slows it to a share of its speed. The coldest frost counts.
function Creep.chill(creep: Bicho, share: number)
	local data = creep.data
	if data.chill and data.chill < share then
		return
	end
	data.thaw_tick = game.tick + CHILL_SECONDS * 60
	if not data.chill then
		creep.tint = CHILL_TINT
		creep:after(CHILL_SECONDS, "thaw")
	end
	if data.chill ~= share then
		data.chill = share
		set_pace(creep, share)
	end
end

-- The timer. The creep may have been chilled again since it was set.
function Creep.thaw(creep: Bicho)
	local ticks_left = creep.data.thaw_tick - game.tick
	if ticks_left > 0 then
		creep:after(ticks_left / 60, "thaw")
	else
		creep.data.chill = nil
		creep.tint = nil
		set_pace(creep, 1)
	end
end

local function hatch(parent: Bicho, count: number)
	for _ = 1, count do
		local pos = parent.pos + game.random_heading() * BROOD_SCATTER
		Creep.release("mite", pos, parent.data.goal or pos, parent.data.toughness or 1)
	end
end

function Creep.lay(queen: Bicho)
	hatch(queen, queen.props.lays)
	queen:after(LAYING_SECONDS, "lay")
end

function Creep.on_spawn(creep: Bicho)
	creep.data.speed = creep.props.speed * (1 + PACE_SPREAD * (2 * game.random() - 1))
	set_pace(creep, 1)
	-- All take the same line, but each clip draws its creep further to one side.
	if creep.props.lanes then
		creep.clip = `lane_{game.random(creep.props.lanes)}`
	end
	if creep.props.lays then
		creep:after(LAYING_SECONDS, "lay")
	end
end

function Creep.on_destroy(creep: Bicho, by: Player?)
	-- One that reached the core still has its health, and pays nothing.
	if creep.health > 0 then
		return
	end
	hatch(creep, creep.props.bursts or 0)
	game.emit("gold_earned", creep.props.bounty)
	if by then
		by.score += 1
	end
end

return Creep
