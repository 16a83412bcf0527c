--!strict
-- What a cooperative bot knows of walls, switches and doors. coop_tactics.lua describes the hooks.
local Bastion = require("base:bastion")
local Cannon = require("base:cannon")
local Keg = require("base:keg")
local Keys = require("base:walls_keys")
local Skill = require("base:skill")

local Tactics = {}

local PREY, KEY = 0.2, 0.1
-- In ticks: between thoughts about the doors and bricks, and before a switch that it has seen move is worth a shot.
local RETHINK, SWITCH_REST = 45, 30
-- A shot further off than this many seconds is planned in the hope that the iron will have opened.
local HOPE_SECONDS = 0.5
local BLAST_ROOM = 40

local function is_ironclad(bicho: Bicho): boolean
	return if bicho:is("base:cannon") then bicho.sprite ~= Cannon.OPEN else bicho.sprite == Bastion.IRONCLAD
end

local function keg_worth(bot: Bot, keg: Bicho, spot: vector?): number
	if keg.sprite == Keg.LIT then
		return 0
	elseif spot and vector.magnitude(spot - keg.pos) < Keg.REACH + BLAST_ROOM then
		return -1
	end
	for _, key in bot.data.keys or {} do
		if key.alive and vector.magnitude(key.pos - keg.pos) < Keg.REACH then
			return PREY
		end
	end
	return 0
end

function Tactics.worth(bot: Bot, bicho: Bicho, spot: vector?, seconds: number?): number?
	if bicho:is("switch") or bicho:is("breakable") then
		local keys = bot.data.keys or {}
		if table.find(keys, bicho) then
			return KEY
		end
		-- The wrong switch would spoil the way that it is opening. A shot at prey, or in a puzzle, may touch anything.
		return if bicho:is("switch") and #keys > 0 and not bot:hud("hits") then -1 else 0
	elseif bicho:is("base:keg") then
		return keg_worth(bot, bicho, spot)
	elseif bicho:is("base:cannon") or bicho:is("base:bastion") then
		return if is_ironclad(bicho) and seconds and seconds < HOPE_SECONDS then 0 else PREY
	elseif bicho:is("base:bastion_brick") then
		return KEY
	end
	return nil
end

function Tactics.dangers(_bot: Bot): { any }?
	local dangers = {}
	for _, mark in game.bichos("base:charge_mark") do
		table.insert(dangers, { pos = mark.pos, size = mark.size })
	end
	for _, keg in game.bichos("base:keg") do
		if keg.sprite == Keg.LIT then
			table.insert(dangers, { pos = keg.pos, size = vec(2, 2) * Keg.REACH })
		end
	end
	return dangers
end

function Tactics.think(bot: Bot): boolean?
	local data = bot.data
	if game.tile_size == 0 or game.tick < (data.keys_at or 0) then
		return nil
	end
	data.keys_at, data.keys = game.tick + RETHINK, nil
	if game.count("switch") + game.count("breakable") > 0 and game.count("bicho") > 0 then
		data.keys = Keys.find(bot.player, game.props.max_hits == 1)
	end
	return nil
end

function Tactics.on_effect(bot: Bot, effect: string)
	if effect == "base:switch_thrown" then
		bot.data.keys, bot.data.keys_at = nil, game.tick + SWITCH_REST + Skill.of(bot).reaction_ticks
		-- The doors have moved, so a shot that it has yet to commit to needs thinking over.
		if bot.data.plan and not bot.data.plan.hits then
			bot.data.plan, bot.data.solve_at = nil, 0
		end
	end
end

return Tactics
