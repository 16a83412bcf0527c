--!strict
-- The mode: turns each builder's clicks and buttons into works. The goal, siege.lua, sends the waves.
local Grid = require("grid")
local Panels = require("panels")
local Purse = require("purse")
local Specs = require("specs")
local Works = require("works")

local Towers = {}

-- What a builder is doing.
type Hand = {
	tool: string?,
	picked: Bicho?,
	ring: Bicho?,
	-- The last square of a drag that lays walls.
	dragged: vector?,
	overview: boolean?,
}

local REFRESH_TICKS = 10
local NOTICE_SECONDS = 1.5
local VIEW_HEIGHT = 768
local MINIMAP_WIDTH = 160

local function refresh(mode: Mode, player: Player)
	local hand: Hand = mode.data.hands[player]
	if hand.picked and not hand.picked.alive then
		hand.picked = nil
	end
	if hand.picked then
		local ring = hand.ring or game.spawn("reach", { pos = hand.picked.pos })
		local width = 2 * (Specs.of(hand.picked).range or game.tile_size * 0.75)
		if ring.parent ~= hand.picked then
			ring:attach(hand.picked, vector.zero)
			ring.seen_by = { player }
		end
		ring.size = vec(width, width)
		hand.ring = ring
	elseif hand.ring then
		hand.ring:destroy(true)
		hand.ring = nil
	end
	Panels.show(mode, player, hand.tool, hand.picked)
end

local function enter(mode: Mode, player: Player)
	mode.data.hands[player] = {}
	player:spawn()
	player:camera(nil)
	refresh(mode, player)
end

local function refuse(mode: Mode, player: Player, reason: string)
	player:sound("refuse")
	player:hud("notice", { at = "bottom", text = reason, color = "#ff8a8a", boxed = true })
	mode.data.notices[player] = game.tick + NOTICE_SECONDS * 60
end

function Towers.on_start(mode: Mode)
	mode.data.hands = {}
	mode.data.notices = {}
	Purse.start(mode)
	for _, player in game.players() do
		player.score = 0
		enter(mode, player)
	end
	if Grid.is_large() then
		game.hud("map", { at = "bottom_left", minimap = MINIMAP_WIDTH })
	end
	Grid.show_ways()
end

function Towers.on_join(mode: Mode, player: Player, starting: boolean)
	if not starting then
		Purse.welcome(mode, player)
		enter(mode, player)
	end
end

function Towers.on_leave(mode: Mode, player: Player)
	local hand: Hand? = mode.data.hands[player]
	if hand and hand.ring then
		hand.ring:destroy(true)
	end
	mode.data.hands[player] = nil
	mode.data.notices[player] = nil
end

function Towers.on_click(mode: Mode, player: Player, pos: vector)
	local hand: Hand? = mode.data.hands[player]
	if not hand or game.tile_size == 0 or game.outcome() ~= "running" then
		return
	end
	local square = Grid.snap(pos)
	local tower = Grid.tower_at(square)
	if tower and not (tower:is("wall") and hand.tool and hand.tool ~= "wall") then
		hand.tool, hand.picked = nil, tower
		player:sound("click")
	elseif hand.tool then
		local reason = Works.build(mode, player, hand.tool, square)
		if reason then
			refuse(mode, player, reason)
		end
		hand.dragged = if hand.tool == "wall" then square else nil
	else
		hand.picked = nil
	end
	refresh(mode, player)
end

function Towers.on_button(mode: Mode, player: Player, button: string)
	local hand: Hand? = mode.data.hands[player]
	if not hand or game.outcome() ~= "running" then
		return
	end
	local verb, id = table.unpack(string.split(button, ":"))
	local tower = if hand.picked and hand.picked.alive then hand.picked else nil
	if verb == "build" then
		hand.tool, hand.picked, hand.dragged = if hand.tool == id then nil else id, nil, nil
	elseif verb == "upgrade" and tower then
		Works.upgrade(mode, player, tower, id)
	elseif verb == "sell" and tower then
		Works.sell(mode, player, tower)
	end
	refresh(mode, player)
end

function Towers.on_action(mode: Mode, player: Player, action: string, down: boolean)
	local hand: Hand? = mode.data.hands[player]
	if not hand or not down then
		return
	elseif action == "cancel" then
		hand.tool, hand.picked, hand.dragged = nil, nil, nil
		refresh(mode, player)
	elseif action == "overview" and Grid.is_large() then
		hand.overview = not hand.overview
		local zoom = math.max(VIEW_HEIGHT / game.size.y, 0.25)
		player:camera(if hand.overview then { zoom = zoom } else nil)
	end
end

-- While the button is held, lays walls toward the pointer: a square a tick, never aslant, so that they leave no gap.
local function drag(mode: Mode, player: Player, hand: Hand)
	local from, pointer = hand.dragged, player.pointer
	if not (from and pointer and player:holding("fire")) or game.outcome() ~= "running" then
		hand.dragged = nil
		return
	end
	local way = Grid.snap(pointer) - from
	if way ~= vector.zero then
		local step = if math.abs(way.x) > math.abs(way.y) then vec(way.x, 0) else vec(0, way.y)
		hand.dragged = from + vector.sign(step) * game.tile_size
		Works.build(mode, player, "wall", hand.dragged)
	end
end

function Towers.on_tick(mode: Mode)
	local is_due = game.tick % REFRESH_TICKS == 0
	if is_due then
		Purse.share_out(mode)
	end
	for player, hand in mode.data.hands do
		if hand.dragged then
			drag(mode, player, hand)
		end
		if is_due then
			refresh(mode, player)
		end
	end
	for player, last_tick in mode.data.notices do
		if game.tick >= last_tick then
			player:hud("notice", nil)
			mode.data.notices[player] = nil
		end
	end
end

Towers.gold_earned = Purse.earn

return Towers
