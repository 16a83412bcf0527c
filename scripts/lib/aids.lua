--!strict
-- What the help for someone stuck does on each tick: it draws paths, marks a spot, and slows time.
local Solver = require("base:solver")

local Aids = {}

-- A path has this many dots, this many ticks apart, and is drawn again this often. Only so many bichos have one.
local DOTS, DOT_TICKS, REDRAW_TICKS, MOST_PATHS = 10, 12, 24, 24
local PREY_COLOR, HAZARD_COLOR = "#9fe8ff", "#ff6a8a"
-- In ticks: the wait after a search for a spot that finds none, and after the marked moment.
local SEARCH_REST, AFTERGLOW = 90, 30
-- In seconds: the least notice that a mark gives, and how far ahead it looks where any hit will do.
local NOTICE, HUNT_SPAN = 2, 3
local PACE = 0.6

function Aids.paths(_mode: Mode)
	local drawn = 0
	for _, bicho in game.bichos() do
		if drawn < MOST_PATHS and bicho.vel ~= vector.zero and (bicho:is("bicho") or bicho:is("hazard")) then
			drawn += 1
			-- They take turns, and each dot keeps to one moment, so that it stays where it is.
			for dot = 1, if (game.tick + drawn) % REDRAW_TICKS == 0 then DOTS else 0 do
				local ticks = (dot + 1) * DOT_TICKS - game.tick % DOT_TICKS
				local color = if bicho:is("hazard") then HAZARD_COLOR else PREY_COLOR
				game.effect("base:path_dot", game.forecast(bicho, ticks / 60), color)
			end
		end
	end
end

local function best_opening(player: Player): Opening?
	if game.rate_shot({}) == nil then
		return nil
	end
	local hits_left = game.emit("hits_left")
	if hits_left then
		return if hits_left > 0 then Solver.next_shot(player, hits_left, NOTICE) else nil
	end
	for _, found in game.openings({ at_least = 0.001, from = NOTICE, to = NOTICE + HUNT_SPAN, by = player }) do
		local opening = Solver.within_reach(found, player)
		if opening then
			return opening
		end
	end
	return nil
end

local function mark_next(mode: Mode)
	local player = game.nearest(game.size / 2, "player")
	local opening = if player then best_opening(player :: Player) else nil
	mode.data.opening = opening
	mode.data.search_at = if opening then opening.last + AFTERGLOW else game.tick + SEARCH_REST
	if opening then
		mode.data.mark = game.spawn("base:help_mark", { pos = opening.pos })
	end
end

function Aids.spot(mode: Mode)
	local data = mode.data
	local stale = game.tick >= (data.search_at or 0) or (data.mark and not data.mark.alive)
	local marked: Opening? = data.opening
	for _, hit in if marked then marked.hits else {} do
		stale = stale or not hit.alive
	end
	if stale then
		if data.mark and data.mark.alive then
			data.mark:destroy(true)
		end
		data.mark = nil
		mark_next(mode)
	end
	if data.mark then
		-- The ring counts down, and turns green while the shot is good.
		local ticks = data.opening.first - game.tick
		local open = ticks <= 0 and game.tick <= data.opening.last
		data.mark.label = if ticks > 0 then tostring(math.ceil(ticks / 60)) else nil
		data.mark.tint = if open then "#50ff80" else nil
		data.mark.aura = data.mark.tint
	end
end

function Aids.slow(_mode: Mode)
	game.pace(PACE)
end

return Aids
