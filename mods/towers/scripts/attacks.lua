--!strict
-- The ways that towers attack. Each returns whether it found anything to attack.
local Creep = require("creep")

local Attacks = {}

local MUZZLE = 16
local PELLET_SPEED = 700
local SHELL_SECONDS = 0.5
local JUMP_RANGE = 70
local COIL_COLOR = "#ffee55"
local RAIL_COLOR = "#9dbcff"
local RAIL_WIDTH = 14

local function creeps_near(pos: vector, radius: number): { Bicho }
	return game.near(pos, radius, "creep") :: any
end

local function in_range(tower: Bicho, creep: Entity?, range: number): boolean
	return creep ~= nil and creep.alive and vector.magnitude(creep.pos - tower.pos) <= range + creep.size.x / 2
end

-- A tower keeps to one creep while it can, and then takes the nearest.
local function track(tower: Bicho, range: number, kind: string): Bicho?
	local creep = tower.data.creep
	if not in_range(tower, creep, range) then
		creep = game.nearest(tower.pos, kind)
		tower.data.creep = if in_range(tower, creep, range) then creep else nil
	end
	return tower.data.creep
end

local function launch(tower: Bicho, kind: string, creep: Bicho, seconds: number): Bicho
	local to = creep.pos + creep.vel * seconds
	tower.angle = game.angle(to - tower.pos)
	local from = tower.pos + game.heading(tower.angle) * MUZZLE
	return game.spawn(kind, { pos = from, vel = (to - from) / seconds, owner = tower.owner })
end

local function draw_beam(from: Bicho, to: vector, color: string, width: number): Bicho
	local flash = game.spawn("flash", { pos = to })
	flash:line_to(from, color, width)
	return flash
end

function Attacks.bolt(tower: Bicho, spec: Plain, damage: number): boolean
	local creep = spec.air and track(tower, spec.range, "flyer") or track(tower, spec.range, "creep")
	if not creep then
		return false
	end
	local seconds = math.max(vector.magnitude(creep.pos - tower.pos) / PELLET_SPEED, 0.05)
	local pellet = launch(tower, "pellet", creep, seconds)
	pellet.data.creep = creep
	pellet:after(seconds, "strike", if creep:is("flyer") then damage * (spec.air or 1) else damage)
	game.sound("pew", tower.pos)
	return true
end

function Attacks.shell(tower: Bicho, spec: Plain, damage: number): boolean
	local creep = track(tower, spec.range, "walker")
	if creep then
		launch(tower, "shell", creep, SHELL_SECONDS):after(SHELL_SECONDS, "explode", damage, spec.blast, spec.most)
	end
	return creep ~= nil
end

function Attacks.pulse(tower: Bicho, spec: Plain, damage: number): boolean
	local creeps = creeps_near(tower.pos, spec.range)
	if #creeps == 0 then
		return false
	end
	game.effect("chill", tower.pos)
	for index = 1, math.min(#creeps, spec.most) do
		Creep.chill(creeps[index], spec.slow)
		Creep.hurt(creeps[index], damage, false, tower.owner)
	end
	return true
end

local function next_link(from: vector, struck: { [Bicho]: boolean }): Bicho?
	for _, creep in creeps_near(from, JUMP_RANGE) do
		if not struck[creep] then
			return creep
		end
	end
	return nil
end

function Attacks.chain(tower: Bicho, spec: Plain, damage: number): boolean
	local creep = track(tower, spec.range, "creep")
	if not creep then
		return false
	end
	game.sound("zap", tower.pos)
	local struck: { [Bicho]: boolean } = {}
	local link = tower
	for _ = 1, spec.most do
		if not creep then
			break
		end
		struck[creep] = true
		link = draw_beam(link, creep.pos, COIL_COLOR, 2)
		Creep.hurt(creep, damage, false, tower.owner)
		creep = next_link(link.pos, struck)
	end
	return true
end

function Attacks.rail(tower: Bicho, spec: Plain, damage: number): boolean
	local creeps = creeps_near(tower.pos, spec.range)
	if #creeps == 0 then
		return false
	end
	local toughest = creeps[1]
	for _, creep in creeps do
		if creep.health > toughest.health then
			toughest = creep
		end
	end
	tower.angle = game.angle(toughest.pos - tower.pos)
	local heading = game.heading(tower.angle)
	local hits = { toughest }
	for _, creep in creeps do
		if #hits == spec.most then
			break
		end
		local offset = creep.pos - tower.pos
		local along = math.max(vector.dot(offset, heading), 0)
		if creep ~= toughest and vector.magnitude(offset - heading * along) <= RAIL_WIDTH then
			table.insert(hits, creep)
		end
	end
	draw_beam(tower, if spec.most > 1 then tower.pos + heading * spec.range else toughest.pos, RAIL_COLOR, 4)
	game.sound("rail", tower.pos)
	for _, creep in hits do
		Creep.hurt(creep, damage, spec.pierces, tower.owner)
	end
	return true
end

return Attacks
