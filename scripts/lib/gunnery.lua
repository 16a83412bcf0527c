--!strict
-- What the cannon and the Bastion share: cannonballs, iron that shots cannot hurt, and points for the last blow.
local Gunnery = {}

-- The way to the nearest player, of length 1.
function Gunnery.aim(self: Bicho): vector
	local player = game.nearest(self.pos, "player")
	return if player and player.pos ~= self.pos then vector.normalize(player.pos - self.pos) else vec(0, 1)
end

-- Fires a fan of balls about the nearest player, this many degrees apart.
function Gunnery.fire(self: Bicho, count: number, apart: number, speed: number)
	local first = game.angle(Gunnery.aim(self)) - apart * (count - 1) / 2
	for index = 0, count - 1 do
		game.spawn("base:cannonball", { pos = self.pos, vel = game.heading(first + apart * index) * speed })
	end
	game.sound("base:cannon_boom", self.pos)
end

-- For `on_damage`: nothing gets through while `data.ironclad` is set.
function Gunnery.on_damage(self: Bicho): boolean
	game.effect(if self.data.ironclad then "base:iron_clang" else "base:stone_chipped", self)
	return not self.data.ironclad
end

-- For `on_destroy`: tells the rules of the kill, as prey does when it is hit.
function Gunnery.on_destroy(self: Bicho, by: Player?)
	if by then
		local shot = { player = by, hits = { self }, weapon = by.weapon, pos = by.pos, projectiles = {}, data = {} }
		game.emit("bicho_shot", self, shot)
	end
end

return Gunnery
