--!strict
-- A sword fight: a blow stuns its victim and throws them back, a kill scores, and the dead return.
local Swords = {}

local function set_hurt(player: Player, hurt: boolean)
	player.can_move = not hurt
	player.can_fire = not hurt
	player.aura = if hurt then "white" else nil
end

function Swords.on_start(_self: Mode)
	for _, player in game.players() do
		player.score = 0
		player:spawn()
	end
end

function Swords.on_join(_self: Mode, player: Player, starting: boolean)
	if not starting then
		player.score = 0
		player:spawn()
	end
end

function Swords.on_spawn(_self: Mode, player: Player)
	game.effect("appear", player)
end

function Swords.on_damage(self: Mode, damage: Damage): boolean
	local victim = damage.target :: Player
	if not victim:is("player") then
		return true
	elseif not victim.can_move or game.outcome() ~= "running" then
		return false -- Nobody is struck while still hurt, or after the round.
	end
	local attacker = (damage.source or damage.by or victim) :: Entity
	victim:impulse(game.heading(game.angle(victim.pos - attacker.pos)) * self.props.knockback)
	game.effect("hurt", victim)
	set_hurt(victim, true)
	self:after(self.props.hurt_seconds, "recover", victim)
	return true
end

function Swords.recover(_self: Mode, player: Player)
	if player.alive then
		set_hurt(player, false)
	end
end

function Swords.on_death(self: Mode, victim: Player, killer: Player?)
	game.feed(killer, victim)
	self:after(self.props.respawn_seconds, "respawn", victim)
end

function Swords.on_kill(_self: Mode, killer: Player)
	killer.score += 1
end

function Swords.respawn(_self: Mode, player: Player)
	if not player.alive then
		player:spawn(game.random_place(64))
	end
end

return Swords
