--!strict
-- A bot fights whom it can see, and otherwise walks to a pickup or toward another player.
-- Like a person, it sees only ahead, needs a moment to react, turns at a limited rate and aims imperfectly.
local Skill = require("base:skill")

local Brain = {}

local THINK_TICKS = 6
local REACTION_TICKS = 30
local REPLAN_TICKS = 90
local TURN = 36 -- degrees a thought
local VIEW = 60 -- degrees to each side
local WOBBLE = 11 -- degrees to each side
local SIGHT = 720
local HEARING = 110
local BULLET_SPEED = 900

-- From -180 to 180.
local function bearing(bot: Bot, way: vector): number
	return (game.angle(way) - bot.aim + 180) % 360 - 180
end

local function turn(bot: Bot, degrees: number)
	bot.aim = (bot.aim + math.clamp(degrees, -TURN, TURN)) % 360
end

-- A bot that has just been hit looks all round.
local function spot_foe(bot: Bot, wounded: boolean): Entity?
	local me = bot.player
	for _, other in game.near(me.pos, SIGHT, "player") do
		local way = other.pos - me.pos
		local heeded = wounded or other == bot.data.foe or vector.magnitude(way) < HEARING
		if other ~= me and (heeded or math.abs(bearing(bot, way)) < VIEW) then
			local _, blocked = game.raycast(me.pos, other.pos)
			if not blocked then
				return other
			end
		end
	end
	return nil
end

local function fight(bot: Bot, foe: Entity)
	local me, data = bot.player, bot.data
	local range = vector.magnitude(foe.pos - me.pos)
	local ahead = foe.pos + foe.vel * (range / BULLET_SPEED * game.random())
	local off = bearing(bot, ahead - me.pos)
	local wobble = math.round(Skill.slip(bot, WOBBLE))
	turn(bot, off + game.random(-wobble, wobble))
	bot:hold("fire", game.tick >= data.ready and math.abs(off) < TURN)
	if game.tick >= (data.dodge or 0) then
		data.dodge = game.tick + game.random(30, 70)
		bot.move = vec(game.random(-1, 1), if range > 260 then -1 elseif range < 100 then 1 else 0)
	end
end

local function choose_goal(me: Player): vector
	local wanted = if me.health <= 50 then "maze:medkit" elseif me.weapon == "maze:blaster" then "crate" else nil
	local pickup = wanted and game.nearest(me.pos, wanted)
	if pickup and vector.magnitude(pickup.pos - me.pos) < SIGHT / 2 then
		return pickup.pos
	end
	local other = game.nearest(me.pos, "player", me)
	return if other then other.pos else game.random_place(me.size.x)
end

local function roam(bot: Bot)
	local me, data = bot.player, bot.data
	if not data.path or #data.path == 0 or game.tick >= data.replan then
		data.path = game.path(me.pos, choose_goal(me), me.size.x + 8) or {}
		data.replan = game.tick + REPLAN_TICKS
	end
	while data.path[1] and vector.magnitude(data.path[1] - me.pos) < 18 do
		table.remove(data.path, 1)
	end
	if data.path[1] then
		local way = data.path[1] - me.pos
		turn(bot, bearing(bot, way))
		-- Strafing covers what the turn has not.
		local stick = game.heading(bearing(bot, way))
		bot.move = vec(math.round(stick.y), -math.round(stick.x))
	end
end

function Brain.on_think(bot: Bot)
	local me, data = bot.player, bot.data
	if (game.tick + me.id) % THINK_TICKS ~= 0 then
		return
	end
	local foe = if me.alive then spot_foe(bot, me.health < (data.health or 0)) else nil
	if foe and not data.foe then
		data.ready, data.path = game.tick + Skill.delay(bot, REACTION_TICKS), nil
	end
	data.foe, data.health = foe, me.health
	if foe then
		fight(bot, foe)
		return
	end
	bot:hold("fire", false)
	if me.alive then
		roam(bot)
	else
		data.path = nil
	end
end

return Brain
