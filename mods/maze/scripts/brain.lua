--!strict
-- A bot fights whom it can see, and otherwise walks to a pickup or toward another player.
-- Like a person, it sees only ahead, needs a moment to react, turns at a limited rate and aims imperfectly.
local Reaction = require("base:reaction")
local Skill = require("base:skill")

local Brain = {}

-- A foe's `pos` is where the bot expects them to be when it acts.
type Foe = { pos: vector, vel: vector }
type View = { foe: Foe?, goal: vector? }

local THINK_TICKS = 6
local STEADYING_TICKS = 10 -- From reacting to a foe until its first shot.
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

local function fight(bot: Bot, foe: Foe)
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

local function choose_goal(me: Player): vector?
	local wanted = if me.health <= 50 then "maze:medkit" elseif me.weapon == "maze:blaster" then "crate" else nil
	local pickup = wanted and game.nearest(me.pos, wanted)
	if pickup and vector.magnitude(pickup.pos - me.pos) < SIGHT / 2 then
		return pickup.pos
	end
	local other = game.nearest(me.pos, "player", me)
	return other and other.pos
end

local function roam(bot: Bot, goal: vector?)
	local me, data = bot.player, bot.data
	if not data.path or #data.path == 0 or game.tick >= data.replan then
		data.path = game.path(me.pos, goal or game.random_place(me.size.x), me.size.x + 8) or {}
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

local function glance(bot: Bot): View
	local me, data = bot.player, bot.data
	local foe = spot_foe(bot, me.health < (data.health or 0))
	data.foe, data.health = foe, me.health
	if foe then
		return { foe = { pos = game.forecast(foe, Reaction.seconds(bot)), vel = foe.vel } }
	end
	return { goal = choose_goal(me) }
end

function Brain.on_think(bot: Bot)
	local data = bot.data
	if not bot.player.alive then
		data.foe, data.health, data.ready, data.path = nil, nil, nil, nil
		bot:hold("fire", false)
		Reaction.forget(bot)
		return
	end
	local view: View? = Reaction.look(bot, THINK_TICKS, glance)
	if view and view.foe then
		data.ready, data.path = data.ready or game.tick + Skill.delay(bot, STEADYING_TICKS), nil
		fight(bot, view.foe)
	elseif view then
		data.ready = nil
		bot:hold("fire", false)
		roam(bot, view.goal)
	end
end

return Brain
