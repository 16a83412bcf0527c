--!strict
-- The brain: plans one job at a time, and does it as a person would, with the pointer and the HUD's buttons.
local Grid = require("grid")
local Planner = require("planner")
local Skill = require("base:skill")

local Brain = {}

-- A job builds with `tool` at a square, or with no tool upgrades the tower there.
type Job = { square: vector, tool: string?, clicked: boolean?, deadline: number }

-- Longer than a ping, so that it sees what its last input did.
local TURN_TICKS = 18
local JOB_TICKS = 300
local AVOID_TICKS = 600
local SHOPPING = { "bolt", "bolt", "bolt", "mortar", "frost", "bolt", "coil", "rail", "mortar", "coil" }
-- It walls one more ring for every so many towers on the map, and upgrades once it has built a few.
local TOWERS_PER_RING = 3
local TOWERS_BEFORE_UPGRADES = 4
local UPGRADES_PER_TOWER = 2
local HOVER = 120

-- The buttons in a HUD item whose names start with this text.
local function buttons(item: HudItem?, prefix: string, found: { HudItem }): { HudItem }
	if item then
		if item.button and string.sub(item.button, 1, #prefix) == prefix then
			table.insert(found, item)
		end
		for _, child in item.row or item.column or {} :: { HudItem } do
			buttons(child, prefix, found)
		end
	end
	return found
end

local function gold(bot: Bot): number
	local item = bot:hud("gold")
	return item and item.value or 0
end

local function tool_button(bot: Bot, tool: string): HudItem?
	return buttons(bot:hud("tools"), `build:{tool}`, {})[1]
end

-- A tower that is not of the top rank, which shows in its plinth.
local function choose_upgrade(): vector?
	local squares = {}
	for _, tower in game.bichos("tower") do
		if not tower:is("wall") and game.tile(tower.pos) ~= "towers:plinth_3" then
			table.insert(squares, tower.pos)
		end
	end
	return if #squares > 0 then squares[game.random(#squares)] else nil
end

local function plan(bot: Bot, core: vector): Job?
	local data, deadline = bot.data, game.tick + JOB_TICKS
	local rings = (game.count("tower") - game.count("wall")) // TOWERS_PER_RING
	local hole = Planner.wall(core, rings, data.avoid)
	if hole then
		return { square = hole, tool = "wall", deadline = deadline }
	end
	local upgrade = choose_upgrade()
	if upgrade and data.upgraded < (data.built - TOWERS_BEFORE_UPGRADES) * UPGRADES_PER_TOWER then
		return { square = upgrade, deadline = deadline }
	end
	local tool = SHOPPING[data.built % #SHOPPING + 1]
	local button = tool_button(bot, tool)
	if not button or gold(bot) < (button.value or 0) then
		return nil
	end
	local square = Planner.tower(core, data.avoid)
	if square then
		return { square = square, tool = tool, deadline = deadline }
	end
	return if upgrade then { square = upgrade, deadline = deadline } else nil
end

-- Each of these takes a job's next step, and returns whether the job is over.
local function build(bot: Bot, job: Job, tool: string): boolean
	local there = Grid.tower_at(job.square)
	if job.clicked then
		if not (there and there:is(tool)) then
			bot.data.avoid[job.square] = game.tick + AVOID_TICKS
		elseif tool ~= "wall" then
			bot.data.built += 1
		end
		return true
	end
	local button = tool_button(bot, tool)
	if not button or gold(bot) < (button.value or 0) or (there and (tool == "wall" or not there:is("wall"))) then
		return true
	elseif button.selected then
		bot:press("fire")
		job.clicked = true
	else
		bot:button(`build:{tool}`)
	end
	return false
end

local function upgrade(bot: Bot, job: Job): boolean
	local tower, panel = Grid.tower_at(job.square), bot:hud("tower")
	if not tower then
		return true
	elseif not job.clicked then
		bot:press("fire")
		job.clicked = true
		return false
	end
	local cards = buttons(panel, "upgrade:", {})
	if #cards == 0 then
		return true
	end
	local card = cards[tower.id % #cards + 1]
	if card.disabled then
		-- It saves up.
		job.deadline = game.tick + JOB_TICKS
		return false
	end
	bot:button(card.button :: string)
	bot.data.upgraded += 1
	return true
end

local function fly_to(bot: Bot, pos: vector)
	local way = pos - bot.player.pos
	bot.move = vector.sign(way) * vector.sign(vector.abs(way) // HOVER)
end

function Brain.on_think(bot: Bot)
	local data = bot.data
	if data.job and bot.player.alive then
		fly_to(bot, data.job.square)
	else
		bot.move = vector.zero
	end
	local core = if (game.tick + bot.player.id) % Skill.delay(bot, TURN_TICKS) == 0 then Grid.core() else nil
	if not core or game.outcome() ~= "running" then
		return
	end
	if not data.avoid then
		data.avoid, data.built, data.upgraded = {}, 0, 0
	end
	local job: Job? = data.job
	if job then
		local is_over = if job.tool then build(bot, job, job.tool) else upgrade(bot, job)
		if is_over or game.tick > job.deadline then
			data.job = nil
		end
	else
		local planned = plan(bot, Grid.snap(core.pos))
		data.job = planned
		bot.pointer = if planned then planned.square else false
	end
end

return Brain
