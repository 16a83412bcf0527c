--!strict
-- Hits that come from an upgrade and not from a beam. A bicho takes one as it would a shot. Bosses are immune.
local Upgrades = require("base:endless_upgrades")

local Strikes = {}

-- In px: the blast of a bicho that blows up, and the least that looks like a nova.
Strikes.BURST_RADIUS = 55
local NOVA_RADIUS = 120
local POWDER_GAIN = 0.3
local SPARK_RANGE, SPARK_LINK = 170, 24

function Strikes.can_hit(entity: Entity): boolean
	return entity.alive and entity.shootable and entity:is("bicho") and not entity:is("boss")
end

-- The nearest bicho within range that a strike can hit.
function Strikes.nearest(pos: vector, range: number): Bicho?
	for _, bicho in game.near(pos, range, "bicho") do
		if Strikes.can_hit(bicho) then
			return bicho :: Bicho
		end
	end
	return nil
end

-- A stand-in for a shot, for strikes that belong to none. The rules score its kills in `gadget_struck`.
function Strikes.shot(player: Player, pos: vector): Shot
	return { player = player, pos = pos, hits = {}, projectiles = {}, weapon = "base:cross", late = false, data = {} }
end

-- Strikes a bicho from a point. Its kill counts toward `shot`.
function Strikes.hit(shot: Shot, bicho: Bicho, from: vector)
	local strike = Strikes.shot(shot.player, from)
	strike.hits, strike.data = { bicho }, shot.data
	if bicho.max_health > 0 then
		bicho:damage(1, shot.player)
	end
	if bicho.alive then
		bicho:send("on_hit", strike)
	end
end

function Strikes.blast(shot: Shot, centre: vector, radius: number)
	local gain = 1 + POWDER_GAIN * Upgrades.level(shot.player, "powder")
	local cascades = Upgrades.level(shot.player, "cascade") > 0
	local blasts = { { pos = centre, radius = radius * gain } }
	-- Each bicho is struck once at most, so a cascade ends.
	local struck: { [Entity]: boolean } = {}
	while #blasts > 0 do
		local blast = table.remove(blasts, 1) :: { pos: vector, radius: number }
		game.effect(if blast.radius >= NOVA_RADIUS then "base:gadget_nova" else "base:gadget_blast", blast.pos)
		for _, bicho in game.near(blast.pos, blast.radius, "bicho") do
			if Strikes.can_hit(bicho) and not struck[bicho] then
				local pos = bicho.pos
				struck[bicho] = true
				Strikes.hit(shot, bicho :: Bicho, blast.pos)
				if cascades and not bicho.alive then
					table.insert(blasts, { pos = pos, radius = Strikes.BURST_RADIUS * gain })
				end
			end
		end
	end
end

-- Lightning that leaps from a point to the nearest bicho, and on from there.
function Strikes.spark(shot: Shot, from: vector, leaps: number)
	for _ = 1, leaps do
		local bicho = Strikes.nearest(from, SPARK_RANGE)
		if not bicho then
			return
		end
		local to = bicho.pos
		local links = vector.magnitude(to - from) // SPARK_LINK
		for link = 1, links do
			game.effect("base:gadget_spark", from + (to - from) * link / links)
		end
		Strikes.hit(shot, bicho, from)
		from = to
	end
end

return Strikes
