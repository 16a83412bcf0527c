--!strict
-- Each runner's run: the start, the gates, crashes and best times. The goal deals with places and points.
--
-- Any rules script may have these functions:
--     race_opened(self)              Everyone is on the starting line.
--     gate_passed(self, player)      That includes the finish, after which the run has a `time`.
local Countdown = require("base:countdown")
local Course = require("race:course")
local Display = require("race:display")
local Flags = require("race:flags")
local Ghost = require("race:ghost")
local Records = require("race:records")

-- A player's `data.run`. Times are in ticks: `started` is a `game.tick`, and the others count from it.
export type Run = { splits: { number }, path: { number }, started: number?, time: number? }

local Race = { count_down = Countdown.count_down, clear_note = Display.clear_note, commands = {} }

local TOP_PLACES = 5
-- What shows while a runner is in a zone of this name.
local TIPS = {
	["tip jump"] = "Space jumps. Hold it to go higher.",
	["tip plank"] = "Jump up through thin platforms.",
	["tip drop"] = "Down drops you through thin platforms.",
	["tip dash"] = "Too far? Jump, then press Shift to dash.",
	["tip hook"] = "Hold right click on gold. Let go to fly on.",
	["tip steel"] = "The hook does not bite steel or ice.",
}

-- Puts a player on the starting line. The clock of one who joins late starts now.
local function enrol(mode: Mode, player: Player)
	local run: Run = { splits = {}, path = {}, started = if mode.data.started then game.tick else nil }
	player.data.run = run
	player:spawn()
	if run.started then
		player:start_run()
	end
	Display.progress(mode, player)
	Display.targets(mode, player)
end

local function open(mode: Mode)
	mode.data.started = false
	for _, ghost in game.bichos("race:ghost") do
		ghost:destroy(true)
	end
	for _, player in game.players() do
		enrol(mode, player)
	end
	Flags.light(mode)
	game.emit("race_opened")
	Countdown.start(mode, mode.props.countdown_seconds)
	mode:cancel("go")
	mode:after(mode.props.countdown_seconds, "go")
end

local function finish(mode: Mode, player: Player, run: Run)
	run.time = run.splits[#run.splits]
	player:finish_run()
	game.mark({ "{1} finishes", player.name }, player)
	game.effect("race:finish", player)
	local feat = Records.enter(player, run.splits, run.path)
	Display.result(mode, player, feat)
	if feat then
		player:sound("race:record")
		Display.targets(mode, player)
	end
	if feat == "record" then
		game.say({ "{1} set a new record: {2}", player.name, Records.format(run.time) })
		for _, other in game.players() do
			Display.targets(mode, other)
		end
	end
end

local function pass_gate(mode: Mode, player: Player, run: Run, time: number)
	table.insert(run.splits, time)
	Display.split(mode, player)
	if #run.splits == #mode.data.gates then
		finish(mode, player, run)
	else
		game.effect("race:checkpoint", player)
		player:sound("race:checkpoint")
	end
	Display.progress(mode, player)
	Flags.light(mode)
	game.emit("gate_passed", player)
end

function Race.on_start(mode: Mode)
	mode.data.gates = Course.gates()
	Flags.plant(mode)
	game.hud("map", { at = "bottom_left", minimap = mode.props.minimap })
	open(mode)
end

-- The timer that starts the race.
function Race.go(mode: Mode)
	mode.data.started = true
	for _, player in game.players() do
		player.data.run.started, player.can_move = game.tick, true
		player:start_run()
		Display.progress(mode, player)
	end
	local record = Records.record()
	if record and mode.props.ghost then
		Ghost.release(record.name, record.path)
	end
end

function Race.on_join(mode: Mode, player: Player, starting: boolean)
	if starting then
		return
	end
	player:hud("result", nil)
	if #game.players() == 1 and game.outcome() == "running" then
		open(mode)
	else
		enrol(mode, player)
		Flags.light(mode)
	end
end

function Race.on_spawn(mode: Mode, player: Player)
	player.can_move = mode.data.started
	Countdown.hold_fire(mode, player)
	player:camera(nil)
end

function Race.on_tick(_: Mode)
	for _, player in game.players() do
		local run: Run = player.data.run
		if run.started and not run.time and not player.bot then
			Ghost.note(run.path, player, game.tick - run.started)
		end
		if player.alive and Course.is_deadly(player) then
			player:kill()
		end
	end
end

function Race.on_enter(mode: Mode, player: Player, zone: string)
	if TIPS[zone] then
		player:hud("tip", { text = TIPS[zone], boxed = true })
	end
	local run: Run = player.data.run
	if not run.started or game.outcome() ~= "running" then
		return
	end
	local due = #run.splits + 1
	for number, gate in mode.data.gates do
		if gate.name == zone and number == due then
			pass_gate(mode, player, run, game.tick - run.started)
		elseif gate.name == zone and number > due then
			Display.note(mode, player, { "You missed gate {1}", due }, "red")
			player:sound("base:fail")
		end
	end
end

function Race.on_exit(_: Mode, player: Player, zone: string)
	if TIPS[zone] then
		player:hud("tip", nil)
	end
end

function Race.on_action(mode: Mode, player: Player, action: string, down: boolean)
	if action == "retry" and down and player.alive and mode.data.started then
		player:kill()
	end
end

function Race.on_death(mode: Mode, victim: Player)
	-- Their view stays on the crash, instead of turning to another runner.
	victim:camera({ target = victim.pos })
	victim:hud("tip", nil)
	mode:after(mode.props.respawn_seconds, "respawn", victim)
end

-- The timer. Since it was set, the player may have left.
function Race.respawn(mode: Mode, player: Player)
	if table.find(game.players(), player) and not player.alive then
		local gate = mode.data.gates[#player.data.run.splits]
		player:spawn(gate and Course.stand(gate, player.size.y))
		game.effect("base:appear", player)
	end
end

function Race.commands.top(_: Mode, player: Player)
	local ranking, own = Records.ranking(player)
	player:tell(if ranking[1] then "Best times on this course:" else "Nobody has finished this course yet.")
	for place, best in ranking do
		if place <= TOP_PLACES or place == own then
			player:tell({ "{1}. {2}  {3}  {4}", place, best.name, Records.format(best.time), best.date })
		end
	end
end

return Race
