--!strict
-- What the bichos with minds share: finding a player, being hit several times, and owning marks and plates.
local Prey = require("base:prey")

local Mind = {}

-- The nearest player in the arena, while the level is undecided.
function Mind.quarry(self: Bicho): Entity?
	return if game.outcome() == "running" then game.nearest(self.pos, "player") else nil
end

function Mind.sees(self: Bicho, other: Entity): boolean
	local _, blocked = game.raycast(self.pos, other.pos)
	return not blocked
end

-- A player who is within `reach` px of its row or its column, with no wall between them.
function Mind.lined_up(self: Bicho, reach: number): Player?
	for _, player in game.players() do
		if player.alive then
			local gap = vector.abs(player.pos - self.pos)
			if math.min(gap.x, gap.y) < reach and Mind.sees(self, player) then
				return player
			end
		end
	end
	return nil
end

-- Stands still until `carry_on`.
function Mind.halt(self: Bicho)
	self.data.course = self.data.course or self.vel
	self.vel = vector.zero
end

function Mind.carry_on(self: Bicho)
	self.vel, self.data.course = self.data.course or self.vel, nil
	self.clip = nil
end

-- Spawns a bicho that goes when this one does. The script calls `Mind.on_destroy` for that.
function Mind.own(self: Bicho, type: string, pos: vector): Bicho
	local part, parts = game.spawn(type, { pos = pos }), {}
	for _, other in self.data.parts or {} do
		if other.alive then
			table.insert(parts, other)
		end
	end
	table.insert(parts, part)
	self.data.parts = parts
	return part
end

-- Removes what it owns of a type or tag, or all of it.
function Mind.shed(self: Bicho, kind: string?)
	for _, part in self.data.parts or {} do
		if part.alive and (not kind or part:is(kind)) then
			part:destroy(true)
		end
	end
end

function Mind.on_destroy(self: Bicho)
	Mind.shed(self)
end

-- For a bicho with `health`. It leaves the last blow of a shot to `on_hit`, so that the rules can reward it.
function Mind.on_damage(self: Bicho, damage: Damage): boolean
	if damage.by and math.round(damage.amount) >= self.health then
		self.data.beaten = true
		-- Damage that is not a shot's has no `on_hit`.
		self:after(0, "expire")
		return false
	end
	return true
end

function Mind.expire(self: Bicho)
	self:destroy()
end

function Mind.on_hit(self: Bicho, shot: Shot)
	if self.data.beaten then
		Prey.on_hit(self, shot)
	else
		game.effect("base:flinch", self)
	end
end

return Mind
