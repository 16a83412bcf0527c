--!strict
-- A bot knows only what its player would: its own HUD, the map, and what it saw a reaction time ago.
--
-- As a hider it lights lanterns, and turns on anyone whom it saw beside a catch or a snuffed lantern. As a seeker it
-- acts the same, until it can grab and has a hider to itself.
local Reaction = require("base:reaction")
local Skill = require("base:skill")

local Brain = {}

-- A stranger's `pos` is where the bot expects them to be when it acts.
type Stranger = { id: number, pos: vector, still: boolean }
type Plinth = { pos: vector, tile: string?, taken: boolean }
type View = {
	strangers: { Stranger },
	plinths: { Plinth },
	footprint: { pos: vector, angle: number }?,
	errand: vector?,
	suspect: number?,
}

local THINK_TICKS = 6
local ARRIVED = 30 -- Distances are in px.
local GRAB_RANGE = 58
local WITNESS_RANGE = 110
local TRAIL_LEAD = 100 -- How far past the freshest footprint a seeker looks.
local DETOUR = 200
local WHIM = 500 -- How much further than the nearest lantern it may go, so that bots spread out.
local TURN = 30 -- The most that it turns in one thought, in degrees.
local HESITATION = 7 -- How many thoughts it waits within reach before a grab, so that a person can react.
local MEMORY_TICKS = 150 -- How long it goes to where it last saw its quarry.
local COLD, WARM = "hide:cold_plinth", "hide:warm_plinth"

local function distance(a: vector, b: vector): number
	return vector.magnitude(a - b)
end

local function look(bot: Bot, degrees: number)
	local turn = (degrees - bot.aim + 180) % 360 - 180
	bot.aim = (bot.aim + math.clamp(turn, -TURN, TURN)) % 360
end

local function walk_to(bot: Bot, goal: vector)
	local pos = bot.player.pos
	local _, next_point = game.route(pos, goal)
	local degrees = game.angle((next_point or goal) - pos)
	bot.move = game.heading(math.round(degrees / 45) * 45)
	bot:hold("use", false)
	look(bot, degrees)
end

-- Walks to a point and works there, looking about. Use is let go now and then, since work starts with a press.
local function use_at(bot: Bot, goal: vector)
	if distance(bot.player.pos, goal) > ARRIVED then
		walk_to(bot, goal)
		return
	end
	bot.move = vector.zero
	bot:hold("use", game.random() > 0.08)
	look(bot, bot.aim + TURN / 3)
end

local function find_plinths(): { vector }
	local plinths, side = {}, game.tile_size
	for y = side / 2, if side > 0 then game.size.y else -1, side do
		for x = side / 2, game.size.x, side do
			local tile = game.tile(vec(x, y))
			if tile == COLD or tile == WARM then
				table.insert(plinths, vec(x, y))
			end
		end
	end
	return plinths
end

-- Chooses a nearby plinth of this kind, other than the last one.
local function choose_plinth(bot: Bot, view: View, tile: string): number?
	local best, best_cost = nil, math.huge
	for index, plinth in view.plinths do
		local cost = distance(bot.player.pos, plinth.pos)
			+ game.random() * WHIM
			+ (if index == bot.data.goal then WHIM else 0)
		if plinth.tile == tile and cost < best_cost then
			best, best_cost = index, cost
		end
	end
	return best
end

-- Goes from one plinth of this kind to the next. It leaves one that somebody else is tending, if there is another.
local function tend(bot: Bot, view: View, tile: string)
	local goal = bot.data.goal and view.plinths[bot.data.goal]
	if not goal or goal.tile ~= tile or (goal.taken and game.random() < 0.1) then
		bot.data.goal = choose_plinth(bot, view, tile)
	end
	if bot.data.goal then
		use_at(bot, view.plinths[bot.data.goal].pos)
	else
		bot.move = vector.zero
	end
end

-- The other players in sight, nearest first, without those who wear horns.
local function strangers(me: Player): { Entity }
	local known: { [Entity]: boolean } = { [me :: Entity] = true }
	for _, horns in game.bichos("hide:horns") do
		known[horns.parent or me] = true
	end
	local found = {}
	for _, other in game.near(me.pos, game.size.x, "player") do
		if not known[other] then
			table.insert(found, other)
		end
	end
	return found
end

local function chase(bot: Bot, view: View, quarry: Stranger)
	local me, data = bot.player, bot.data
	data.last_seen, data.seen_until = quarry.pos, game.tick + MEMORY_TICKS
	walk_to(bot, quarry.pos)
	if distance(me.pos, quarry.pos) > GRAB_RANGE then
		return
	end
	bot.move, bot.aim = if quarry.still then vector.zero else bot.move, game.angle(quarry.pos - me.pos)
	data.waited = (data.waited or 0) + 1
	if data.waited >= Skill.delay(bot, HESITATION) and view.strangers[1] == quarry then
		data.waited = 0
		bot:press("fire")
	end
end

-- Goes on to where its quarry was last seen. Returns whether it is doing so.
local function follow_up(bot: Bot): boolean
	local following = game.tick < (bot.data.seen_until or 0) and distance(bot.player.pos, bot.data.last_seen) > ARRIVED
	if following then
		walk_to(bot, bot.data.last_seen)
	end
	return following
end

-- Where there are remains to report, or a torch for empty hands, close by.
local function find_errand(me: Player): vector?
	local remains = game.near(me.pos, DETOUR, "unreported")[1]
	local errand = remains and remains.pos
	for _, torch in game.near(me.pos, DETOUR, "hide:torch") do
		if torch.parent == me then
			return remains and remains.pos
		elseif not torch.parent then
			errand = errand or torch.pos
		end
	end
	return errand
end

-- The place is remembered, since the way there may lead out of sight of it. Returns whether there is an errand.
local function run_errand(bot: Bot, view: View): boolean
	local errand = bot.data.errand or view.errand
	if not errand then
		return false
	end
	use_at(bot, errand)
	local arrived = bot.move == vector.zero
	bot.data.errand = if arrived then nil else errand
	bot:hold("use", arrived and game.random() < 0.5)
	return true
end

local function think_as_hider(bot: Bot, view: View, can_grab: boolean)
	for _, other in view.strangers do
		if can_grab and other.id == view.suspect then
			chase(bot, view, other)
			return
		end
	end
	if not (follow_up(bot) or run_errand(bot, view)) then
		tend(bot, view, COLD)
	end
end

local function think_as_seeker(bot: Bot, view: View, can_grab: boolean)
	local others, freshest = view.strangers, view.footprint
	local lit = 0
	for _, plinth in view.plinths do
		lit += if plinth.tile == WARM then 1 else 0
	end
	local desperate = lit >= #view.plinths - 1
	if can_grab and (#others == 1 or (desperate and #others > 0)) then
		chase(bot, view, others[1])
	elseif can_grab and #others == 0 and follow_up(bot) then
		return
	elseif can_grab and #others == 0 and freshest then
		bot.data.last_seen = game.raycast(freshest.pos, freshest.pos + game.heading(freshest.angle) * TRAIL_LEAD)
		bot.data.seen_until = game.tick + MEMORY_TICKS
		walk_to(bot, freshest.pos)
	elseif lit > 0 and (#others == 0 or desperate) then
		tend(bot, view, WARM)
	else
		tend(bot, view, COLD)
		if #others == 0 then -- It helps only while it is watched.
			bot:hold("use", false)
		end
	end
end

local function glance(bot: Bot): View
	local me, data = bot.player, bot.data
	local view: View = { strangers = {}, plinths = {}, errand = find_errand(me), suspect = data.suspect }
	for index, other in strangers(me) do
		local pos = game.forecast(other, Reaction.seconds(bot))
		view.strangers[index] = { id = other.id, pos = pos, still = other.vel == vector.zero }
	end
	data.plinths = data.plinths or find_plinths()
	for index, pos in data.plinths do
		local tender = game.near(pos, ARRIVED, "player")[1]
		view.plinths[index] = { pos = pos, tile = game.tile(pos), taken = tender ~= nil and tender ~= me }
	end
	local freshest = table.remove(game.bichos("hide:footprint"))
	view.footprint = freshest and { pos = freshest.pos, angle = freshest.angle }
	return view
end

function Brain.on_think(bot: Bot)
	local view: View? = if bot.player.alive then Reaction.look(bot, THINK_TICKS, glance) else nil
	if not view then
		return
	end
	local card, grab = bot:hud("card"), bot:hud("grab")
	local seeker, can_grab = card ~= nil and card.value == 1, grab ~= nil and grab.countdown == nil
	if card and not grab then -- A ghost.
		if seeker then
			bot.move = vector.zero
		else
			tend(bot, view, COLD)
		end
	elseif seeker then
		think_as_seeker(bot, view, can_grab)
	else
		think_as_hider(bot, view, can_grab)
	end
end

-- It blames someone only if it saw nobody else there. Like a person, it can still be wrong.
function Brain.on_effect(bot: Bot, effect: string, pos: vector)
	if effect ~= "hide:caught" and effect ~= "hide:snuff" then
		return
	end
	local present = {}
	for _, other in strangers(bot.player) do
		if distance(other.pos, pos) < WITNESS_RANGE then
			table.insert(present, other)
		end
	end
	-- Only a bot below "normal" ever overlooks it.
	local heed = Skill.chance(bot, 1)
	if #present == 1 and (heed == 1 or game.random() < heed) then
		bot.data.suspect = present[1].id
	end
end

return Brain
