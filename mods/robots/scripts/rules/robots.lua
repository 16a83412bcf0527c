--!strict
-- The mode: it seats players, turns their keys and choices into attacks and moves, and brings losers home.
local Menus = require("robots:menus")
local Moves = require("robots:moves")
local Panel = require("robots:panel")
local Robot = require("robots:robot")
local Wilds = require("robots:wilds")

local Robots = {}

local UPKEEP = 0.2 -- seconds
local HOME_REPAIR = 0.2 -- share of the hull a second
local HASTE = 1.5

-- The first of the starts that have the fewest safe zones on them.
local function vacant_start(): vector
	local best, fewest = game.size / 2, math.huge
	for _, start in game.starts() do
		local pads = #game.near(start.pos, 1, "robots:pad")
		if pads < fewest then
			best, fewest = start.pos, pads
		end
	end
	return best
end

local function become(player: Player, class: string)
	player.data.class, player.score = class, 0
	player.avatar = game.read(class).avatar
	Robot.build(player, 1)
	player.data.items = table.clone(game.read(class).items)
end

-- Starts a player's round, with a safe zone of their own and the choice of a class.
local function seat(player: Player)
	local pad = game.spawn("robots:pad", { pos = vacant_start(), owner = player })
	pad.tint, pad.label = player.color, player.name
	table.clear(player.data)
	player.data.pad = pad
	become(player, game.data_files("robot_class_")[1])
	player:spawn(pad.pos)
	player:music(nil)
	Menus.classes(player)
end

local function forfeit(robot: Entity)
	if robot.data.battle then
		robot.data.battle:send("lose", robot)
	end
end

function Robots.on_start(self: Mode)
	for _, player in game.players() do
		seat(player)
	end
	Wilds.stock(math.huge)
	self:after(1, "restock")
	Robots.upkeep(self)
end

function Robots.on_join(_: Mode, player: Player, starting: boolean)
	if not starting then
		seat(player)
	end
end

function Robots.on_leave(_: Mode, player: Player)
	forfeit(player)
	player.data.pad:destroy()
end

-- `spawn` gives everyone the mode's avatar.
function Robots.on_spawn(_: Mode, player: Player)
	player.avatar = Robot.kind(player).avatar
	Robot.refit(player)
end

function Robots.restock(self: Mode)
	Wilds.stock(1 + #game.players() // 6)
	self:after(1, "restock")
end

local function maintain(player: Player)
	local data = player.data
	if Robot.roaming(player) then
		if Robot.at_home(player) then
			Robot.repair(player, HOME_REPAIR * UPKEEP)
		end
		player.speed = Robot.kind(player).speed * (if game.tick < data.hasty_until then HASTE else 1)
		player.shootable = Robot.exposed(player)
		player.aura = if player.shootable then nil else "white"
	elseif data.returns_at and game.tick >= data.returns_at then
		data.returns_at = nil
		player:hud("wrecked", nil)
		player:spawn(data.pad.pos)
		game.effect("robots:warp", player.pos)
	end
end

function Robots.upkeep(self: Mode)
	for _, player in game.players() do
		maintain(player)
		Panel.show(player)
	end
	self:after(UPKEEP, "upkeep")
end

-- A swing attacks the nearest of the robots that it reaches.
function Robots.on_shot(_: Mode, shot: Shot)
	for _, target in game.near(shot.pos, game.size.x) do
		local struck = table.find(shot.hits, target) and (target:is("player") or target:is("robot"))
		if struck and Robot.attack(shot.player, target) then
			break
		end
	end
end

function Robots.on_action(_: Mode, player: Player, action: string, down: boolean)
	if down and player.data.ready and Robot.roaming(player) then
		if action == "items" then
			Menus.items(player)
		elseif action == "skills" then
			Menus.skills(player)
		end
	end
end

local function choose_in_battle(player: Player, choice: string?)
	player.data.idle = nil
	if choice == "items" then
		Menus.items(player)
	elseif choice == nil or choice == "back" then
		Menus.battle(player)
	else
		player.data.battle:send("choose", player, choice)
	end
end

function Robots.on_choice(_: Mode, player: Player, menu: string, choice: string?)
	if menu == "classes" then
		become(player, choice or player.data.class)
		player.data.ready = true
	elseif menu ~= "battle" and menu ~= "items" and menu ~= "skills" then
		return -- another mod's
	elseif player.data.battle then
		choose_in_battle(player, choice)
	elseif choice and choice ~= "back" and player.alive then
		Moves.use(player, choice)
	end
end

function Robots.on_death(self: Mode, victim: Player, killer: Player?)
	local returns_at = game.tick + math.round(self.props.return_seconds * 60)
	forfeit(victim)
	victim.data.returns_at = returns_at
	victim:hud("wrecked", { at = "center", text = "Wrecked. Rebuilding in", countdown = returns_at, boxed = true })
	victim:sound("robots:defeat")
	game.feed(killer, victim)
end

function Robots.on_destroy(_: Mode, bicho: Bicho)
	if bicho:is("robot") then
		forfeit(bicho)
	end
end

function Robots.on_end(_: Mode)
	for _, battle in game.bichos("robots:battle") do
		battle:destroy()
	end
end

-- A swing only opens a battle, so the results show no accuracy.
function Robots.counts_shots(): boolean
	return false
end

return Robots
