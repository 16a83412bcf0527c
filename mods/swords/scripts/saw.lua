--!strict
-- Cuts whoever it touches. A sword sends it flying, and until it slows it fights for the one who struck it.
local Saw = {}

function Saw.on_touch(self: Bicho, other: Entity)
	if other ~= self.owner then
		other:damage(1, self.owner, self)
	end
end

function Saw.on_hit(self: Bicho, shot: Shot)
	self.owner, self.aura = shot.player, shot.player.color
	self.vel = game.heading(shot.player.aim) * self.props.fast
	game.sound("hurt", self.pos)
	self:cancel("slow")
	self:after(self.props.seconds, "slow")
end

function Saw.slow(self: Bicho)
	self.owner, self.aura = nil, nil
	self.vel = game.heading(game.angle(self.vel)) * self.props.slow
end

return Saw
