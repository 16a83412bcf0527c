--!strict
-- Duel: the first two of a queue play, and the rest watch. The queue is in `game.data`, which outlasts a round.
local Misses = require("base:misses")
local Pvp = require("base:pvp")

local Duel = table.clone(Pvp)

local function queue(): { Player }
	game.data.queue = game.data.queue or {}
	return game.data.queue
end

local function duellists(): { Player }
	return { queue()[1], queue()[2] }
end

local function show_lives()
	local lives: { HudItem } = {}
	for _, player in duellists() do
		local item: HudItem = { icon = "base:heart", count = player.lives, text = { "{1}", player.name } }
		table.insert(lives, item)
	end
	game.hud("duel_lives", if #lives == 2 then { at = "top_right", column = lives } else nil)
end

-- Tells everyone who plays, and each of the others how long they must wait.
local function show_queue()
	local first, second = queue()[1], queue()[2]
	local text: Text = if second then { "{1} against {2}", first.name, second.name } else "Waiting for an opponent"
	game.hud("duel", { at = "top", text = text })
	show_lives()
	for place = 3, #queue() do
		queue()[place]:hud("watching", { text = { "You are number {1} in the queue", place - 2 } })
	end
end

local function bench(player: Player)
	player.lives, player.score = 0, 0
	Misses.clear(player)
	player:remove()
end

function Duel.on_start(mode: Mode)
	for _, player in queue() do
		bench(player)
	end
	Pvp.open_round(mode, duellists())
	show_queue()
end

-- A person goes before the bots that wait, and before all bots if the round has yet to start.
local function place_for(player: Player, starting: boolean): number
	for place = if starting then 1 else 3, #queue() do
		if queue()[place].bot and not player.bot then
			return place
		end
	end
	return #queue() + 1
end

function Duel.on_join(mode: Mode, player: Player, starting: boolean)
	table.insert(queue(), place_for(player, starting), player)
	bench(player)
	if starting or game.outcome() ~= "running" then
		return
	elseif #queue() <= 2 then
		Duel.on_start(mode)
	else
		show_queue()
	end
end

function Duel.on_leave(mode: Mode, player: Player)
	local place = assert(table.find(queue(), player))
	table.remove(queue(), place)
	Misses.clear(player)
	if game.outcome() ~= "running" then
		return
	elseif place <= 2 then
		Duel.on_start(mode)
	else
		show_queue()
	end
end

function Duel.on_death(mode: Mode, victim: Player, killer: Player?)
	Pvp.count_death(mode, victim, killer)
	show_lives()
	mode.data.bout_over = true
end

-- The next bout waits for the end of the tick, because the victim may have fired too.
function Duel.on_tick(mode: Mode)
	if not mode.data.bout_over then
		return
	end
	mode.data.bout_over = false
	local first, second = queue()[1], queue()[2]
	if not second then
		Duel.on_start(mode)
	elseif first.lives > 0 and second.lives > 0 then
		Pvp.face_off(mode, duellists())
	end
end

-- The winner stays. Anyone else goes to the back.
function Duel.on_end(_: Mode, _outcome: string, winner: (Player | string)?)
	for _, player in duellists() do
		if player ~= winner then
			table.remove(queue(), table.find(queue(), player))
			table.insert(queue(), player)
		end
	end
end

return Duel
