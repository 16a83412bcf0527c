--!strict
-- A tower fires on a timer. The solid tile under it is what creeps walk around.
local Attacks = require("attacks")
local Specs = require("specs")

local Tower = {}

-- How often a tower with nothing in range looks again.
local WATCH_SECONDS = 0.2
local VEIN_POWER = 1.5
local VEIN_AURA = "#ffd23a"

function Tower.damage(tower: Bicho, spec: Plain): number
	return math.round(spec.damage * (if tower.data.ground == "towers:vein" then VEIN_POWER else 1))
end

-- Makes it the tower of this id, as built or upgraded.
function Tower.become(tower: Bicho, id: string)
	local spec = Specs.get(id)
	tower.data.spec = id
	tower.data.cost += spec.price
	tower.sprite = spec.sprite
	game.set_tiles(tower.pos, `plinth_{spec.rank}`)
end

function Tower.build(id: string, square: vector, owner: Player?): Bicho
	local spec = Specs.get(id)
	local tower = game.spawn(spec.bicho, { pos = square, owner = owner })
	tower.data.ground = game.tile(square)
	tower.data.cost = 0
	Tower.become(tower, id)
	if spec.attack then
		tower.aura = if tower.data.ground == "towers:vein" then VEIN_AURA else nil
		tower:after(WATCH_SECONDS, "fire")
	end
	return tower
end

function Tower.fire(tower: Bicho)
	local spec = Specs.of(tower)
	local fired = Attacks[spec.attack](tower, spec, Tower.damage(tower, spec))
	tower.data.used = tower.data.used or fired
	tower:after(if fired then spec.reload else WATCH_SECONDS, "fire")
end

function Tower.on_destroy(tower: Bicho)
	game.set_tiles(tower.pos, tower.data.ground)
end

return Tower
