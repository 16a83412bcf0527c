--!strict
-- Burns for a moment after a shot, then blows up: brickwork, bichos, other kegs and players alike.
local Keg = {}

-- In px. Its sprite draws this ring.
Keg.REACH = 116
-- Bots tell by this that it is about to blow.
Keg.LIT = "base:keg#1"
local FUSE_SECONDS, DAMAGE = 0.7, 3

function Keg.on_hit(self: Bicho, shot: Shot)
	if not self.data.shot then
		self.data.shot, self.sprite = shot, Keg.LIT
		game.sound("base:keg_fuse", self.pos)
		self:after(FUSE_SECONDS, "blow")
	end
end

function Keg.blow(self: Bicho)
	local shot: Shot = self.data.shot
	local shooter_is_here = table.find(game.players(), shot.player) ~= nil
	for _, victim in game.near(self.pos, Keg.REACH) do
		if not victim.alive then
			continue
		elseif victim:is("player") then
			game.emit("hazard_touched", self, victim)
		elseif victim:is("breakable") or victim:is(self.type) then
			(victim :: Bicho):send("on_hit", shot)
		elseif victim:is("bicho") and shooter_is_here then
			if victim.max_health > 0 then
				victim:damage(DAMAGE, shot.player, self)
			else
				(victim :: Bicho):send("on_hit", shot)
			end
		end
	end
	self:destroy()
end

return Keg
