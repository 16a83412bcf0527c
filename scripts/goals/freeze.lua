--!strict
-- Destroy every skull, and any boss. A normal shot freezes one for good, and a shot charged by a gold bicho destroys it.
local Census = require("base:census")

local Freeze = {}

local SKULL, GOLD = "base:skull", "base:gold"
local FROZEN = "base:skull_frozen"
local CHARGE_COLOR = "#ffc830"
-- How many times harder a charged shot hits a boss.
local CHARGE_POWER = 3

-- It goes by the look, so that brains can ask too.
function Freeze.is_frozen(skull: Entity): boolean
	return skull.sprite == FROZEN
end

local function all_frozen(): boolean
	for _, skull in game.bichos(SKULL) do
		if not Freeze.is_frozen(skull) then
			return false
		end
	end
	return game.pending(SKULL) == 0
end

local function charge(goal: Goal, player: Player)
	goal.data.charged[player] = true
	player.tint = CHARGE_COLOR
	player:hud(
		"charge",
		{ text = "Your next shot destroys skulls", icon = "base:bolt", color = CHARGE_COLOR, value = 1 }
	)
	game.effect("base:pickup", player)
end

-- Ends a player's charge, if they have one, and starts the wait for the next gold.
local function discharge(goal: Goal, player: Player)
	if goal.data.charged[player] then
		goal.data.charged[player] = nil
		player.tint = nil
		player:hud("charge", nil)
		goal.data.gold_at = game.tick + math.round(goal.props.gold_seconds * 60)
		game.hud("gold", { at = "top", text = "Next gold", icon = "base:gold", countdown = goal.data.gold_at })
	end
end

Freeze.on_death = discharge
Freeze.on_leave = discharge

function Freeze.on_start(goal: Goal)
	goal.data.charged = {}
	goal.data.gold_at = 0
end

function Freeze.skull_shot(goal: Goal, skull: Bicho, shot: Shot)
	shot.data.foul = false
	if goal.data.charged[shot.player] then
		skull:destroy()
	elseif not Freeze.is_frozen(skull) then
		skull:set_motion("Bounce")
		skull.vel = vector.zero
		skull.sprite = FROZEN
		game.effect("base:freeze", skull)
	end
end

function Freeze.on_damage(goal: Goal, damage: Damage)
	if damage.by and goal.data.charged[damage.by] and damage.target:is("boss") then
		damage.amount *= CHARGE_POWER
	end
end

function Freeze.bicho_shot(_goal: Goal, bicho: Bicho, shot: Shot)
	if bicho:is(GOLD) then
		shot.data.gold = true
	end
end

function Freeze.on_shot(goal: Goal, shot: Shot)
	discharge(goal, shot.player)
	if shot.data.gold and shot.player.alive then
		charge(goal, shot.player)
	end
end

-- Gold that replaces a wasted charge is worth no points, or wasting charges would pay.
local function release_gold(goal: Goal)
	local skulls = game.count(SKULL)
	local props: Plain = {}
	if skulls == goal.data.skulls_at_last_gold then
		props.points = 0
	end
	goal.data.skulls_at_last_gold = skulls
	local vel = game.random_heading() * goal.props.gold_speed
	game.effect("base:appear", game.spawn(GOLD, { pos = game.random_place(32), vel = vel, props = props }))
	game.hud("gold", nil)
end

function Freeze.on_tick(goal: Goal)
	if game.count(SKULL) + game.pending(SKULL) + game.count("boss") == 0 then
		game.hud("gold", nil)
		if #game.players() > 0 then
			game.win()
		end
	elseif
		game.tick >= goal.data.gold_at
		and game.count(GOLD) == 0
		and not next(goal.data.charged)
		and all_frozen()
	then
		release_gold(goal)
	end
end

-- More skulls on one cross are better, and gold always helps. A census cannot tell a charged shot, so none rates 1.
function Freeze.rate_shot(_props: Plain, hit: Census, all: Census): number
	return 0.8 * Census.share(hit, all, { SKULL }) + 0.1 * Census.share(hit, all, { GOLD })
end

return Freeze
