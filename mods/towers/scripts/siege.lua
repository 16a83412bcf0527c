--!strict
-- The goal: sends the waves and counts the shared lives. Everyone wins when the last creep of the last wave is gone.
local Creep = require("creep")
local Grid = require("grid")
local Purse = require("purse")

local Siege = {}

-- The order in which a wave's creeps are listed.
local KINDS = { "grub", "dart", "beetle", "blob", "moth", "mite", "queen" }
-- However large a wave is, it has left the burrows after this long.
local POUR_SECONDS = 12
local BURROW_RADIUS = 12
local WAVE_PAY = 15
local PAY_RISE = 3
-- The gold for each second by which a wave is called early.
local HASTE_PAY = 0.4
local CHECK_TICKS = 15
local FEW_LIVES = 5

local function seconds_left(goal: Goal): number
	return math.max(goal.data.due - game.tick, 0) / 60
end

local function haste_pay(goal: Goal): number
	return math.floor(seconds_left(goal) * HASTE_PAY)
end

local function show(goal: Goal)
	local data, waves = goal.data, goal.props.waves
	game.hud("lives", {
		at = "top_right",
		icon = "heart",
		text = tostring(data.lives),
		size = "large",
		color = if data.lives <= FEW_LIVES then "red" else nil,
		value = data.lives,
	})
	local row: { HudItem } = {
		{
			text = { "Wave {1} of {2}", data.wave, #waves },
			detail = { "Creeps: {1}", game.count("creep") },
			value = data.wave,
		},
	}
	if data.due then
		row[2] = {
			button = "next_wave",
			key = "N",
			text = "Next wave in",
			detail = { "Call it now: +{1} gold", haste_pay(goal) },
			size = "small",
			countdown = data.due,
		}
		for _, kind in KINDS do
			local count = waves[data.wave + 1][kind]
			if count then
				row[#row + 1] = { icon = `{kind}#0`, text = tostring(count), size = "small" }
			end
		end
	end
	game.hud("wave", { at = "top", row = row })
end

-- Pays for the latest wave, once: when it is beaten, or else when the next one comes.
local function pay(goal: Goal): number?
	if goal.data.paid == goal.data.wave then
		return nil
	end
	goal.data.paid = goal.data.wave
	local gold = WAVE_PAY + PAY_RISE * goal.data.wave
	game.emit("gold_earned", gold)
	return gold
end

local function start_wave(goal: Goal)
	local data = goal.data
	pay(goal)
	data.wave += 1
	data.due = nil
	data.began = game.tick
	data.sent = {}
	game.sound("horn")
	for _, burrow in game.bichos("burrow") do
		game.effect("stir", burrow.pos)
	end
	show(goal)
end

-- Sends the creeps that are due, from each burrow in turn. Returns whether the whole wave is out.
local function pour(goal: Goal, core: Bicho): boolean
	local data, props = goal.data, goal.props
	local burrows = game.bichos("burrow")
	local toughness = props.toughness * props.growth ^ (data.wave - 1) * Purse.crew_factor()
	local is_out = true
	for _, kind in KINDS do
		local count = props.waves[data.wave][kind] or 0
		local stream = data.sent[kind] or { count = 0, next_tick = data.began }
		data.sent[kind] = stream
		while stream.count < count and stream.next_tick <= game.tick do
			local burrow = burrows[(stream.count + data.wave) % #burrows + 1]
			local pos = burrow.pos + game.random_heading() * game.random() * BURROW_RADIUS
			local creep = Creep.release(kind, pos, core.pos, toughness)
			stream.count += 1
			stream.next_tick += 60 * math.min(creep.props.gap, POUR_SECONDS / count)
		end
		is_out = is_out and stream.count >= count
	end
	return is_out
end

local function wave_beaten(goal: Goal, core: Bicho)
	local data = goal.data
	local gold = pay(goal)
	if data.wave == #goal.props.waves then
		game.win()
	elseif gold then
		game.sound("cleared")
		game.popup({ "Wave beaten: +{1} gold", gold }, core.pos, "yellow")
		data.due = math.min(data.due, game.tick + math.round(goal.props.rest_seconds * 60))
	end
end

function Siege.on_start(goal: Goal)
	local data = goal.data
	data.lives, data.wave, data.paid = goal.props.lives, 0, 0
	data.due = if #goal.props.waves > 0 then math.round(goal.props.first_seconds * 60) else nil
	show(goal)
end

function Siege.on_tick(goal: Goal)
	local data, core = goal.data, Grid.core()
	if not core or game.count("burrow") == 0 or game.outcome() ~= "running" then
		return
	end
	if data.due and game.tick >= data.due then
		start_wave(goal)
	end
	if data.sent and pour(goal, core) then
		data.sent = nil
		if data.wave < #goal.props.waves then
			data.due = game.tick + math.round(goal.props.wave_seconds * 60)
		end
	end
	if game.tick % CHECK_TICKS == 0 then
		if not data.sent and game.count("creep") == 0 then
			wave_beaten(goal, core)
		end
		show(goal)
	end
end

function Siege.on_button(goal: Goal, player: Player, button: string)
	if button == "next_wave" and goal.data.due and game.outcome() == "running" then
		game.emit("gold_earned", haste_pay(goal))
		start_wave(goal)
		if #game.players() > 1 then
			game.say({ "{1} called wave {2}", player.name, goal.data.wave })
		end
	end
end

function Siege.core_reached(goal: Goal, core: Bicho, lives: number)
	if game.outcome() ~= "running" then
		return
	end
	goal.data.lives = math.max(goal.data.lives - lives, 0)
	game.effect("breach", core.pos)
	show(goal)
	if goal.data.lives == 0 then
		game.effect("explode", core)
		game.lose()
	end
end

function Siege.on_end(goal: Goal, outcome: string)
	local data = goal.data
	if outcome ~= "won" then
		game.say({ "The core fell in wave {1}", data.wave })
	elseif data.lives == goal.props.lives then
		game.say("Flawless: not one creep got through")
	else
		game.say({ "The core held, with {1} of {2} lives", data.lives, goal.props.lives })
	end
end

return Siege
