--!strict
-- Anyone can light a lantern, and a seeker can snuff one. Two at one lantern are no faster than one, so the hiders
-- have to split up.
local Roles = require("roles")
local Torches = require("torches")

local Lanterns = {}

Lanterns.REACH = 36 -- In px.

local LIGHT, EMBER = 230, 26
local STAGES = 8 -- The sheet has this many cells for a cold lantern's ring, from empty to almost full.
local TORCH_RATE, GHOST_RATE = 2, 0.25
local SNUFF_SECONDS = 3
local SNUFF_REST = 0.5 -- As a share of the rest after a catch.

-- The plinth is a tile, which everyone is told of. So the minimap and bots know each lantern's state.
function Lanterns.set_lit(lantern: Bicho, lit: boolean)
	lantern.data.lit, lantern.data.work = lit, 0
	lantern.light = if lit then LIGHT else EMBER
	lantern.clip = if lit then "lit" else "cold_0"
	game.set_tiles(lantern.pos, if lit then "warm_plinth" else "cold_plinth")
end

function Lanterns.cold(): { Bicho }
	local cold = {}
	for _, lantern in game.bichos("lantern") do
		if not lantern.data.lit then
			table.insert(cold, lantern)
		end
	end
	return cold
end

-- The lantern that this player could light or snuff.
function Lanterns.in_reach(player: Player): Bicho?
	local lantern = game.near(player.pos, Lanterns.REACH, "lantern")[1] :: Bicho?
	local may_snuff = Roles.is_seeker(player) and Roles.is_ready(player)
	return if lantern and (may_snuff or not lantern.data.lit) then lantern else nil
end

-- The share of the job that a player does in a second.
local function rate(mode: Mode, player: Player, lantern: Bicho): number
	if lantern.data.lit then
		return 1 / SNUFF_SECONDS
	end
	local skill = if not Roles.is_living(player) then GHOST_RATE elseif Torches.has_flame(player) then TORCH_RATE else 1
	return skill / mode.props.light_seconds
end

local function finish(mode: Mode, lantern: Bicho)
	local lit = not lantern.data.lit
	Lanterns.set_lit(lantern, lit)
	game.effect(if lit then "kindle" else "snuff", lantern)
	game.sound(if lit then "chime" else "toll")
	if not lit then
		game.say("A lantern has gone out.")
	end
	for _, player in game.players() do
		if player.data.tending == lantern then
			player.data.tending = nil -- Otherwise a seeker who helped to light it would go on to snuff it.
			if not lit then
				Roles.rest(player, mode.props.rest_seconds * SNUFF_REST)
			end
		end
	end
end

-- Advances the work of everyone who is `tending` a lantern.
function Lanterns.work(mode: Mode, seconds: number)
	local rates: { [Bicho]: number } = {}
	for _, player in game.players() do
		local lantern: Bicho? = player.data.tending
		if lantern and player:holding("use") and Lanterns.in_reach(player) == lantern then
			rates[lantern] = math.max(rates[lantern] or 0, rate(mode, player, lantern))
		else
			player.data.tending = nil
		end
	end
	for lantern, best in rates do
		lantern.data.work += best * seconds
		if lantern.data.work >= 1 then
			finish(mode, lantern)
		elseif not lantern.data.lit then
			lantern.clip = `cold_{math.floor(lantern.data.work * STAGES)}`
		end
	end
end

return Lanterns
