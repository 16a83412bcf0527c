--!strict
-- A head-to-head battle, which is the ring around its two robots. Each turn both pick a move, and then both act.
local Effects = require("robots:effects")
local Menus = require("robots:menus")
local Moves = require("robots:moves")
local Rewards = require("robots:rewards")
local Robot = require("robots:robot")

local Battle = {}

local BEAT = 0.6 -- seconds to watch each move
local OPENING_BLOW = 0.6 -- times the attacker's power
local COOL_TURNS, HEAT = 10, 0.25 -- each later turn adds this share to all blows, so that every battle ends
local GRACE = 4 -- seconds of protection afterwards

-- Shows a HUD item to the players in the battle.
local function show(self: Bicho, key: string, item: HudItem?)
	for _, robot in self.data.robots do
		if robot:is("player") then
			robot:hud(key, item)
		end
	end
end

local function narrate(self: Bicho, text: Text)
	show(self, "battle_news", { at = "bottom", text = text, boxed = true })
end

local function enter(self: Bicho, robot: any, foe: Entity, side: number)
	robot.data.battle = self
	robot.data.status = { foe = foe, ready = {}, guard = 0, spikes = 0, burn = 0, stun = 0, boost = 0 }
	robot.vel, robot.shootable, robot.aura = vec(0, 0), false, nil
	local place = self.pos + vec(side * (32 + robot.size.x / 2), 0)
	if game.is_free(place, robot.size.x) then
		robot.pos = place
	end
	if robot:is("player") then
		robot.can_move, robot.can_fire = false, false
		robot:menu(nil)
		robot:music(Robot.kind(foe).music or game.props.battle_music)
	end
end

function Battle.begin(self: Bicho, attacker: Entity, defender: Entity)
	self.data.robots, self.data.turn, self.data.heat = { attacker, defender }, 0, 1
	local side = if attacker.pos.x <= defender.pos.x then -1 else 1
	enter(self, attacker, defender, side)
	enter(self, defender, attacker, -side)
	narrate(self, { "{1} attacks {2}", Robot.name(attacker), Robot.name(defender) })
	game.effect("robots:engage", self.pos)
	game.emit("battle_began", attacker, defender)
	self:after(1.5 * BEAT, "start_turn")
	Effects.damage(attacker, OPENING_BLOW, defender)
end

-- Seconds to choose a move: few for someone who let the last turn pass, and many when nobody else is kept waiting.
local function patience(player: Player): number
	if player.data.idle then
		return game.props.idle_seconds
	end
	local private = player.data.status.foe:is("hunter") or #game.players() == 1
	return game.props.turn_seconds * (if private then 3 else 1)
end

local function ask(self: Bicho, seat: number, player: Player)
	local seconds = patience(player)
	Menus.battle(player)
	player:hud(
		"battle_clock",
		{ at = "bottom", text = "Seconds to choose:", countdown = game.tick + math.round(seconds * 60) }
	)
	self:after(seconds, "time_up", seat)
end

-- Once both have chosen, quick moves go first, then the faster robot, then the attacker.
local function resolve(self: Bicho)
	local initiative = {}
	for seat, robot in self.data.robots do
		local id = robot.data.status.move
		if not id then
			return
		end
		initiative[seat] = Robot.kind(robot).speed + (if game.read(id).quick then 10000 else 0)
	end
	local first = if initiative[2] > initiative[1] then 2 else 1
	self:cancel("time_up")
	show(self, "battle_clock", nil)
	self:after(BEAT, "act", 3 - first)
	self:after(2 * BEAT, "end_turn")
	Battle.act(self, first)
end

function Battle.start_turn(self: Bicho)
	self.data.turn += 1
	if self.data.turn > COOL_TURNS then
		self.data.heat += HEAT
		narrate(self, "Overheating: every blow hits harder")
	end
	for _, robot in self.data.robots do
		local status = robot.data.status
		status.guard, status.spikes, status.move = 0, 0, nil
		if not robot:is("player") then
			local pattern = robot.props.pattern
			status.move = pattern[(self.data.turn - 1) % #pattern + 1]
		elseif status.stun > 0 then
			status.move = Moves.STRIKE -- it will be lost, so there is nothing to ask
		end
	end
	for seat, robot in self.data.robots do
		if not robot.data.status.move then
			ask(self, seat, robot)
		end
	end
	resolve(self)
end

function Battle.choose(self: Bicho, player: Player, id: string)
	player.data.status.move = id
	player:menu(nil)
	player:hud("battle_clock", { at = "bottom", text = { "Waiting for {1}", Robot.name(player.data.status.foe) } })
	resolve(self)
end

function Battle.time_up(self: Bicho, seat: number)
	local player = self.data.robots[seat]
	if not player.data.status.move then
		player.data.idle = true
		Battle.choose(self, player, Moves.STRIKE)
	end
end

function Battle.act(self: Bicho, seat: number)
	local robot = self.data.robots[seat]
	local status = robot.data.status
	if status.stun > 0 then
		status.stun -= 1
		narrate(self, { "{1} is stunned", Robot.name(robot) })
		game.effect("robots:sparks", robot)
	else
		narrate(self, { "{1} uses {2}", Robot.name(robot), { game.read(status.move).title } })
		Moves.use(robot, status.move, status.foe)
	end
end

function Battle.end_turn(self: Bicho)
	for _, robot in self.data.robots do
		local status = robot.data.status
		status.boost = math.max(0, status.boost - 1)
		if status.burn > 0 then
			status.burn -= 1
			Effects.scald(status.foe, 1, robot)
		end
		if not self.alive then
			return
		end
	end
	Battle.start_turn(self)
end

-- One of the two was destroyed, or has left the match.
function Battle.lose(self: Bicho, loser: Entity)
	local winner = loser.data.status.foe
	self:destroy()
	Rewards.victory(winner, loser)
end

-- However the battle ended, both go back to roaming.
function Battle.on_destroy(self: Bicho)
	show(self, "battle_news", nil)
	show(self, "battle_clock", nil)
	for _, robot in self.data.robots do
		robot.data.battle, robot.data.status = nil, nil
		Robot.protect(robot, GRACE)
		if robot:is("player") then
			robot.can_move, robot.can_fire = true, true
			robot:menu(nil)
			robot:music(nil)
		else
			robot:send("battle_ended")
		end
	end
end

return Battle
