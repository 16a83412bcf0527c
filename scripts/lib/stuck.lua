--!strict
-- A key that retries a level at once, and help that is offered, one kind after another, to those who keep failing it.
--
-- A mode that uses it has the params `retry` and `help_after`, and calls `start`, `show`, `tick`, `failed`, `press` and
-- `won`.
local Aids = require("base:aids")
local Stakes = require("base:stakes")

local Stuck = {}

local HELPS = {
	{ offer = "Show their paths", aid = Aids.paths },
	{ offer = "Show where to stand", aid = Aids.spot },
	{ offer = "Slow motion", aid = Aids.slow },
	{ offer = "Skip this level" },
}
-- In ticks: a retry after this long counts as a failure, and so does each spell of this long without a win.
local EARNEST, SPELL = 5 * 60, 60 * 60

type Record = { level: string, failures: number, helps: number, lives: { [Player]: number } }

-- It is in `game.data`, which outlasts an attempt.
local function record(): Record
	if not game.data.stuck or game.data.stuck.level ~= game.level then
		game.data.stuck = { level = game.level, failures = 0, helps = 0, lives = {} }
	end
	return game.data.stuck :: any
end

-- A mode that extends the cooperative one has its own idea of starting again.
local function is_campaign(): boolean
	return game.mode == "base:coop"
end

-- Among strangers, only the host and admins decide for everyone.
local function decides(player: Player): boolean
	for _, other in game.players() do
		if other ~= player and not other.bot and not player.admin then
			return false
		end
	end
	return not player.bot
end

local function next_offer(mode: Mode): string?
	local stuck, after = record(), mode.props.help_after
	local help = HELPS[stuck.helps + 1]
	return if help and after > 0 and stuck.failures >= after + stuck.helps then help.offer else nil
end

-- Brings everyone's buttons up to date.
function Stuck.show(mode: Mode)
	if not is_campaign() then
		return
	end
	local offer, running = next_offer(mode), game.outcome() == "running"
	local help: { HudItem } = {}
	if offer then
		help[1] = { button = "help", key = "H", text = offer, detail = "No medal with help", color = "yellow" }
	end
	if record().helps > 0 then
		help[#help + 1] = { button = "unaided", key = "N", text = "Retry without help", size = "small" }
	end
	local retry: HudItem = { at = "bottom_right", button = "retry", key = "R", text = "Retry", size = "small" }
	for _, player in game.players() do
		local shown = decides(player) and game.outcome() ~= "won"
		player:hud("retry", if shown and mode.props.retry then retry else nil)
		player:hud("help", if shown and running and help[1] then { at = "bottom_right", column = help } else nil)
	end
end

function Stuck.start(mode: Mode)
	if not is_campaign() then
		return
	end
	local stuck = record()
	for _, player in game.players() do
		stuck.lives[player] = player.lives
	end
	if stuck.helps > 0 then
		game.forfeit_medal()
	end
	Stuck.show(mode)
end

function Stuck.failed(mode: Mode)
	if is_campaign() then
		record().failures += 1
		Stuck.show(mode)
	end
end

function Stuck.won()
	game.data.stuck = nil
end

function Stuck.tick(mode: Mode)
	if not is_campaign() or game.outcome() ~= "running" then
		return
	end
	if game.tick % SPELL == SPELL - 1 then
		Stuck.failed(mode)
	end
	for index = 1, record().helps do
		(HELPS[index] :: any).aid(mode)
	end
end

-- Everyone has the lives that they began the attempt with.
local function retry()
	for _, player in game.players() do
		player.lives = record().lives[player] or player.lives
	end
	game.restart()
end

local function accept_help(mode: Mode)
	game.forfeit_medal()
	if record().helps + 1 == #HELPS then
		Stakes.forfeit()
		game.win()
		return
	end
	record().helps += 1
	game.sound("base:pickup")
	Stuck.show(mode)
end

function Stuck.press(mode: Mode, button: string)
	if not is_campaign() then
		return
	elseif button == "retry" then
		record().failures += if game.tick >= EARNEST and game.outcome() == "running" then 1 else 0
		retry()
	elseif button == "unaided" then
		record().helps = 0
		retry()
	elseif button == "help" and next_offer(mode) then
		accept_help(mode)
	end
end

return Stuck
