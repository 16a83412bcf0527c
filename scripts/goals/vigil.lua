--!strict
-- Keep a cottage standing until the last meteor has fallen. The level needs gravity.
local Census = require("base:census")

local Vigil = {}

local COTTAGE, METEOR = "base:cottage", "base:meteor"
-- In px: the height at which meteors appear, how far to the side of their mark, and how far from any player.
local SKY, SIDEWAYS, CLEARANCE = 24, 420, 120
-- In px/s: how fast they are falling as they appear, so that none lingers on the top row.
local SLOWEST, FASTEST = 70, 130
-- In seconds: before the first volley, and between the meteors of one.
local CALM, STAGGER = 2, 0.22

local function show(goal: Goal)
	local done = goal.data.volleys / goal.props.volleys
	game.hud("vigil", { at = "top", text = "Until the shower ends", bar = 1 - done, size = "small" })
end

function Vigil.on_start(goal: Goal)
	goal.data.volleys = 0
	show(goal)
	goal:after(CALM, "volley")
end

-- Drops a meteor on the curve that ends at a cottage.
function Vigil.drop(goal: Goal)
	local cottages = game.bichos(COTTAGE)
	if #cottages == 0 then
		return
	end
	local mark = cottages[game.random(#cottages)].pos
	local from = vec(math.clamp(mark.x + game.random(-SIDEWAYS, SIDEWAYS), SKY, game.size.x - SKY), SKY)
	if #game.near(from, CLEARANCE, "player") > 0 then
		goal:after(STAGGER, "drop")
		return
	end
	local fall, gravity = game.random(SLOWEST, FASTEST), math.max(1, game.gravity(from).y)
	local seconds = (math.sqrt(fall ^ 2 + 2 * gravity * (mark.y - SKY)) - fall) / gravity
	game.spawn(METEOR, { pos = from, vel = vec((mark.x - from.x) / seconds, fall) })
end

function Vigil.volley(goal: Goal)
	goal.data.volleys += 1
	show(goal)
	local count = math.ceil(goal.props.largest_volley * goal.data.volleys / goal.props.volleys)
	for index = 1, count do
		goal:after((index - 1) * STAGGER, "drop")
	end
	goal:after(goal.props.volley_seconds, if goal.data.volleys < goal.props.volleys then "volley" else "calm")
end

function Vigil.calm(goal: Goal)
	goal.data.calm = true
end

function Vigil.on_tick(goal: Goal)
	if game.count(COTTAGE) == 0 then
		game.lose()
	elseif goal.data.calm and game.count(METEOR) == 0 and #game.players() > 0 then
		game.win()
	end
end

-- No one shot wins.
function Vigil.rate_shot(_props: Plain, hit: Census, all: Census): number
	return 0.9 * Census.share(hit, all, { METEOR })
end

return Vigil
