--!strict
-- A computer robot that searches the world, chases the players that it sees, and attacks by touch.
local Rewards = require("robots:rewards")
local Robot = require("robots:robot")
local Route = require("robots:route")

local Hunter = {}

local THINK = 0.25 -- seconds; each change of course is sent to every client
local MEMORY = 180 -- ticks that it heads for where it last saw its prey
local MERCY = 2 -- it ignores players more than this many ranks below it

local function is_prey(self: Bicho, other: Entity): boolean
	return Robot.exposed(other) and self.data.rank - other.data.rank <= MERCY
end

local function spot(self: Bicho): Entity?
	for _, player in game.near(self.pos, self.props.sight, "player") do
		if is_prey(self, player) and Route.in_sight(self.pos, player.pos) then
			return player
		end
	end
	return nil
end

function Hunter.on_spawn(self: Bicho)
	Robot.build(self, self.props.rank)
	Rewards.item(self, Rewards.random_item())
	self.data.chase_until = 0
	self:after(THINK * (1 + game.random()), "think")
end

function Hunter.think(self: Bicho)
	self:after(THINK, "think")
	self.shootable = Robot.exposed(self)
	if self.data.battle then
		return
	end
	local data, prey = self.data, spot(self)
	if prey then
		data.last_seen, data.chase_until = prey.pos, game.tick + MEMORY
	end
	local chasing = game.tick < data.chase_until
	local heading = Route.heading(data, self, if chasing then data.last_seen else Route.wander(data, self))
	local vel = heading * self.props.speed * (if chasing then 1 else 0.5)
	if vector.magnitude(vel - self.vel) > 1 then
		self.vel = vel
	end
	self.aura = if chasing then "red" else nil
end

function Hunter.on_touch(self: Bicho, player: Entity)
	if is_prey(self, player) then
		Robot.attack(self, player)
	end
end

function Hunter.battle_ended(self: Bicho)
	self.data.chase_until = 0
end

return Hunter
