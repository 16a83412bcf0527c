--!strict
-- The box that opens a round. While it shows, players can move but not fire.
--
-- A mode that uses it calls `start` and, in `on_spawn`, `hold_fire`. It lends the timer a name:
--     MyMode.count_down = Countdown.count_down
local Countdown = {}

function Countdown.is_running(mode: Mode): boolean
	return mode.data.counting == true
end

-- Lets a player fire only if no countdown is running.
function Countdown.hold_fire(mode: Mode, player: Player)
	player.can_fire = not Countdown.is_running(mode)
end

local function set_running(mode: Mode, running: boolean)
	mode.data.counting = running
	for _, player in game.players() do
		Countdown.hold_fire(mode, player)
	end
end

-- Starts a countdown, in place of any that is running.
function Countdown.start(mode: Mode, seconds: number)
	if seconds <= 0 then
		return
	end
	set_running(mode, true)
	local ends = game.tick + math.round(seconds * 60)
	game.hud("countdown", { at = "center", text = "Get ready", countdown = ends, size = "large", boxed = true })
	mode:cancel("count_down")
	Countdown.count_down(mode, seconds)
end

-- The timer: beeps on each second that is left, then opens fire.
function Countdown.count_down(mode: Mode, left: number)
	if left > 0 then
		local next_beep = math.ceil(left) - 1
		game.sound("base:tick")
		mode:after(left - next_beep, "count_down", next_beep)
	else
		set_running(mode, false)
		game.hud("countdown", nil)
		game.sound("base:go")
	end
end

return Countdown
