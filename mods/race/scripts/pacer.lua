--!strict
-- A bot that follows the level's `route`, with a player's keys and mouse.
--
-- The route has one list of steps for each gate. A step is a verb, a column and a row; `STEPS` has the verbs.
local Skill = require("base:skill")

local Pacer = {}

-- Takes one tick of a step toward a point. `ticks` counts from 0. Returns whether the step is done.
type Step = (bot: Bot, to: vector, ticks: number) -> boolean

-- In px/s², a little under what the avatar can do in the air.
local BRAKING = 1600
-- In px.
local CLOSE = 10
local LET_GO_SHORT = 24
local CLIMBED = 64
local LOW = 64
local SHORT = 150
local SAW_BERTH = 64
local SAW_SIGHT = 480
-- A step that takes longer has gone wrong, and the bot goes back to its checkpoint.
local PATIENCE_TICKS = 300
-- The slowest bot dawdles up to this long at each gate.
local DAWDLE_TICKS = 110
-- How often the slowest bot only taps a jump, and how many times in a race it may.
local FUMBLE_CHANCE = 0.2
local MOST_FUMBLES = 2

local function head(bot: Bot, way: number)
	bot.move = vec(way, 0)
	if way ~= 0 then
		bot.aim = if way > 0 then 0 else 180
	end
end

-- Heads for a column, and brakes so as to stop over it.
local function steer(bot: Bot, to: vector)
	local speed = bot.player.vel.x
	local gap = to.x - bot.player.pos.x - speed * math.abs(speed) / (2 * BRAKING)
	bot.move = vec(if math.abs(gap) < CLOSE then 0 else math.sign(gap), 0)
end

local function touch_down(bot: Bot, to: vector, ticks: number): boolean
	steer(bot, to)
	return ticks > 10 and bot.player.grounded
end

-- After a bad landing a ledge may be in its way, so it jumps if it is stopped.
local function run(bot: Bot, to: vector, ticks: number): boolean
	head(bot, bot.data.way)
	bot:hold("fire", ticks > 20 and bot.player.vel.x == 0 and ticks % 30 > 0)
	return (to.x - bot.player.pos.x) * bot.data.way < CLOSE
end

-- The key is up on a step's first tick, so that two jumps in a row are two presses.
local function jump(bot: Bot, to: vector, ticks: number): boolean
	bot:hold("fire", ticks > 0 and not (bot.data.fumbling and ticks > 2))
	return touch_down(bot, to, ticks)
end

local function dash(bot: Bot, to: vector, ticks: number): boolean
	local done = jump(bot, to, ticks)
	bot:hold("dash", ticks > 10 and bot.player.vel.y >= 0)
	return done
end

local function drop(bot: Bot, to: vector): boolean
	steer(bot, to)
	bot.move += vec(0, 1)
	return bot.player.pos.y > to.y - game.tile_size
end

-- Jumps and hooks the tile, again and again until it bites. Returns where it has.
local function throw(bot: Bot, to: vector, ticks: number): vector?
	local bite = bot.player.hook
	bot.move, bot.aim = vec(bot.data.way, 0), game.angle(to - bot.player.pos)
	bot:hold("fire", ticks > 0)
	bot:hold("hook", bite ~= nil or ticks % 6 > 2)
	return bite
end

-- Lets go under the hook, once the swing has turned upward.
local function hook(bot: Bot, to: vector, ticks: number): boolean
	local bite = throw(bot, to, ticks)
	return bite ~= nil and bot.player.vel.y <= 0 and (bite.x - bot.player.pos.x) * bot.data.way < LET_GO_SHORT
end

local function climb(bot: Bot, to: vector, ticks: number): boolean
	local bite = throw(bot, to, ticks)
	return bite ~= nil and vector.magnitude(bite - bot.player.pos) < CLIMBED
end

-- A flight that is falling short is saved with a dash.
local function land(bot: Bot, to: vector, ticks: number): boolean
	local way = to - bot.player.pos
	bot:hold("dash", bot.player.vel.y > 0 and way.y < LOW and way.x * bot.data.way > SHORT)
	return touch_down(bot, to, ticks)
end

-- Stands until a run to the point would meet no saw.
local function wait(bot: Bot, to: vector): boolean
	local player = bot.player
	head(bot, 0)
	local seconds = math.abs(to.x - player.pos.x) / player.speed
	for _, saw in game.near(player.pos, SAW_SIGHT, "saw") do
		for ahead = 0, seconds, 0.05 do
			local there = player.pos + vec(bot.data.way * player.speed * ahead, 0)
			if vector.magnitude(game.forecast(saw, ahead + 0.05) - there) < SAW_BERTH then
				return false
			end
		end
	end
	return true
end

local STEPS: { [string]: Step } =
	{ run = run, jump = jump, dash = dash, hook = hook, climb = climb, land = land, drop = drop, wait = wait }

local function let_go(bot: Bot)
	for _, action in { "fire", "dash", "hook" } do
		bot:hold(action, false)
	end
end

local function begin_leg(bot: Bot, leg: number)
	local data = bot.data
	data.slowness = data.slowness or Skill.slip(bot, game.random())
	data.leg, data.step, data.ticks = leg, 1, 0
	data.dawdle = DAWDLE_TICKS * data.slowness * game.random() * (if leg == 1 then 0.3 else 1)
end

local function begin_step(bot: Bot, verb: string, to: vector)
	local data = bot.data
	local ahead = to.x - bot.player.pos.x
	data.way = if ahead < 0 then -1 else 1
	data.fumbles = data.fumbles or 0
	local may_fumble = verb == "jump" and math.abs(ahead) > SHORT and data.fumbles < MOST_FUMBLES
	data.fumbling = may_fumble and game.random() < FUMBLE_CHANCE * data.slowness
	if data.fumbling then
		data.fumbles += 1
	end
end

function Pacer.on_think(bot: Bot)
	local player, data, gates = bot.player, bot.data, bot:hud("gates")
	if not (gates and player.alive and player.can_move) then
		data.leg = nil
		let_go(bot)
		head(bot, 0)
		return
	end
	local due = (gates.value or 0) + 1
	if not data.leg or (data.leg ~= due and player.grounded) then
		begin_leg(bot, due)
	end
	local steps = game.props.route[data.leg]
	if not steps or data.dawdle > 0 then
		data.dawdle -= 1
		head(bot, 0)
		return
	end

	local step = steps[data.step]
	if data.ticks > PATIENCE_TICKS then
		bot:press("retry")
	elseif step then
		local to = vec(step[2] + 0.5, step[3] + 0.5) * game.tile_size
		if data.ticks == 0 then
			begin_step(bot, step[1], to)
		end
		if STEPS[step[1]](bot, to, data.ticks) then
			data.step, data.ticks = data.step + 1, -1
			let_go(bot)
		end
	end
	data.ticks += 1
end

return Pacer
