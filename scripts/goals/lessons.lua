--!strict
-- Short lessons, each won by clearing its bichos. Nothing costs a life or earns anything, and a button skips them all.
local Clear = require("base:clear")
local Stakes = require("base:stakes")

local Lessons = {}

local FIRST_LEVEL = "base:coop_01"
local REST_SECONDS = 1
-- How many times a lesson is set again before one bicho at a time will do.
local REPEATS = 2

type Pupil = { type: string, pos: vector, vel: vector? }
-- With `at_once`, a shot that leaves any of its bichos brings them all back.
type Lesson = { text: string, bichos: { Pupil }, at_once: boolean? }

local LESSONS: { Lesson } = {
	{ text = "Fire! Your beams cross the whole arena.", bichos = { { type = "red", pos = vec(200, 520) } } },
	{
		text = "Walk into a bicho's row or column, then fire.",
		bichos = { { type = "blue", pos = vec(780, 260) }, { type = "green", pos = vec(260, 360) } },
	},
	{
		text = "Take both with one shot: stand where their lines cross.",
		bichos = { { type = "yellow", pos = vec(340, 240) }, { type = "red", pos = vec(760, 460) } },
		at_once = true,
	},
	{
		text = "Let them come to your line, and time the shot.",
		bichos = {
			{ type = "green", pos = vec(120, 280), vel = vec(90, 0) },
			{ type = "blue", pos = vec(880, 200), vel = vec(-50, 70) },
		},
	},
	{
		text = "Never touch or shoot a skull. Find a line that is clear of it.",
		bichos = { { type = "red", pos = vec(700, 300) }, { type = "skull", pos = vec(600, 300) } },
	},
	{
		text = "In the hunt, a miss costs a life. Make each shot count.",
		bichos = {
			{ type = "yellow", pos = vec(200, 220), vel = vec(60, 50) },
			{ type = "blue", pos = vec(820, 240), vel = vec(-70, 40) },
			{ type = "green", pos = vec(500, 200), vel = vec(40, 70) },
		},
	},
}

local function clear_arena()
	for _, bicho in game.bichos() do
		bicho:destroy(true)
	end
end

function Lessons.teach(goal: Goal)
	local number = goal.data.number
	clear_arena()
	for _, pupil in LESSONS[number].bichos do
		game.effect("base:appear", game.spawn(pupil.type, { pos = pupil.pos, vel = pupil.vel }))
	end
	game.hud("lesson", { at = "top", text = LESSONS[number].text, bar = (number - 1) / #LESSONS, boxed = true })
	goal.data.resting = false
end

local function rest(goal: Goal)
	goal.data.resting = true
	goal:after(REST_SECONDS, "teach")
end

local function finish()
	Stakes.forfeit()
	game.next_level(FIRST_LEVEL)
	game.win()
end

local function restore_lives(goal: Goal)
	for _, player in game.players() do
		player.lives = goal.props.lives
	end
end

Lessons.on_end = restore_lives

function Lessons.on_start(goal: Goal)
	game.forfeit_medal()
	game.hud("skip", { at = "bottom_right", button = "skip", key = "N", text = "Skip practice", size = "small" })
	goal.data.number, goal.data.repeats = 1, 0
	Lessons.teach(goal)
end

function Lessons.on_button(goal: Goal, _player: Player, button: string)
	if button == "skip" and game.outcome() == "running" then
		goal:cancel("teach")
		finish()
	end
end

function Lessons.on_shot(goal: Goal, shot: Shot)
	local lesson, left = LESSONS[goal.data.number], game.count("bicho")
	if lesson.at_once and goal.data.repeats < REPEATS and left > 0 and left < #lesson.bichos then
		goal.data.repeats += 1
		game.popup("Both at once!", shot.pos, "yellow")
		clear_arena()
		rest(goal)
	end
end

function Lessons.on_tick(goal: Goal)
	if game.outcome() ~= "running" then
		return
	end
	restore_lives(goal)
	if goal.data.resting or game.count("bicho") > 0 then
		return
	elseif goal.data.number == #LESSONS then
		finish()
	else
		goal.data.number += 1
		game.sound("base:coin")
		rest(goal)
	end
end

function Lessons.rate_shot(_props: Plain, hit: Census, all: Census): number
	return Clear.rate_shot({ targets = {}, max_hits = 0 }, hit, all)
end

return Lessons
