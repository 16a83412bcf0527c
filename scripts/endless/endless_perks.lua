--!strict
-- What the stock upgrades do in a fight. Those that change only the score are in the mode.
local Shield = require("base:shield")
local Strikes = require("base:endless_strikes")
local Upgrades = require("base:endless_upgrades")

local Perks = {}

-- In px. A second level of an upgrade adds half as much again.
local NOVA_RADIUS, REVENGE_RADIUS, PULSE_RADIUS = 140, 320, 110
-- In hits, and in shots.
local NOVA_EVERY, MINE_EVERY = 5, 3
-- The kills that one shot needs.
local MISSILE_KILLS, PHASE_KILLS, PLATING_KILLS = 2, 3, 6
local PLATING_WAVES = 3
local PHASE_SECONDS, GRACE_SECONDS, STUN_SECONDS = 1, 3, 2
-- Without this rest, a crowded wave would keep a ghost safe throughout.
local PHASE_REST_SECONDS = 4
local DART_SPEED = 560
-- Frost multiplies a speed by this, down to the least.
local CHILL, LEAST_SPEED = 0.65, 60
local FRENZY_STEP = 0.04

local function grown(amount: number, level: number): number
	return amount * (level + 1) / 2
end

-- Counts one more of something, and returns whether that makes a multiple of `period`.
local function is_due(player: Player, counter: string, period: number): boolean
	player.data[counter] = ((player.data[counter] or 0) + 1) % period
	return player.data[counter] == 0
end

local function launch(kind: string, player: Player, pos: vector, vel: vector?)
	game.spawn(kind, { pos = pos, vel = vel or vector.zero, owner = player })
end

-- Never shortens a guard that is already up.
local function guard(mode: Mode, player: Player, seconds: number)
	if (player.data.guarded_until or 0) < game.tick + seconds * 60 then
		Shield.guard(mode, player, seconds)
	end
end

-- Each runs after a shot by a player who has that upgrade, in this order. `fallen` has the places of the beams' own
-- kills. It needs this many `kills`, counting those of the perks before it.
type Perk = (mode: Mode, shot: Shot, level: number, fallen: { vector }) -> ()
local AFTER_SHOT: { { id: string, kills: number, run: Perk } } = {}

local function after_shot(id: string, kills: number, run: Perk)
	table.insert(AFTER_SHOT, { id = id, kills = kills, run = run })
end

after_shot("burst", 1, function(_, shot, level, fallen)
	for _, pos in fallen do
		Strikes.blast(shot, pos, grown(Strikes.BURST_RADIUS, level))
	end
end)

after_shot("spark", 1, function(_, shot, level, fallen)
	Strikes.spark(shot, fallen[1], level)
end)

after_shot("nova", 1, function(_, shot, level)
	if is_due(shot.player, "nova_hits", NOVA_EVERY) then
		Strikes.blast(shot, shot.pos, grown(NOVA_RADIUS, level))
	end
end)

after_shot("darts", 1, function(_, shot)
	for degrees = 45, 315, 90 do
		launch("base:gadget_dart", shot.player, shot.pos, game.heading(degrees) * DART_SPEED)
	end
end)

after_shot("mines", 0, function(_, shot, level)
	if is_due(shot.player, "mine_shots", MINE_EVERY + 1 - level) then
		launch("base:gadget_mine", shot.player, shot.pos)
	end
end)

after_shot("missile", MISSILE_KILLS, function(_, shot, level, fallen)
	for index = 1, level do
		launch("base:gadget_missile", shot.player, fallen[index - 1] or shot.pos)
	end
end)

after_shot("phase", PHASE_KILLS, function(mode, shot, level)
	local data = shot.player.data
	if game.tick >= (data.phase_at or 0) then
		data.phase_at = game.tick + PHASE_REST_SECONDS * 60
		guard(mode, shot.player, grown(PHASE_SECONDS, level))
	end
end)

after_shot("plating", PLATING_KILLS, function(mode, shot)
	local player, cleared = shot.player, mode.data.cleared or 0
	if not Shield.has_armour(player) and cleared >= (player.data.plating_wave or 0) then
		player.data.plating_wave = cleared + PLATING_WAVES
		Shield.armour(player)
		player:sound("base:pickup")
	end
end)

local function pulse(shot: Shot, level: number, kind: string, color: string, change: (Entity) -> vector)
	for _, bicho in game.near(shot.pos, grown(PULSE_RADIUS, level), kind) do
		if not bicho:is("boss") and bicho.vel ~= vector.zero and bicho.pos ~= shot.pos then
			bicho.vel = change(bicho)
		end
	end
	game.effect("base:gadget_pulse", shot.pos, color)
end

after_shot("repel", 0, function(_, shot, level)
	pulse(shot, level, "hazard", "#50f080", function(hazard)
		return vector.normalize(hazard.pos - shot.pos) * vector.magnitude(hazard.vel)
	end)
end)

after_shot("frost", 0, function(_, shot, level)
	pulse(shot, level + 1, "bicho", "#a0e8ff", function(bicho)
		return bicho.vel * math.clamp(LEAST_SPEED / vector.magnitude(bicho.vel), CHILL, 1)
	end)
end)

function Perks.shot_fired(mode: Mode, shot: Shot)
	-- The kills that follow add to the list.
	local fallen = table.clone(shot.data.fallen or {})
	for _, perk in AFTER_SHOT do
		local level = Upgrades.level(shot.player, perk.id)
		if level > 0 and (shot.data.kills or 0) >= perk.kills and shot.player.alive then
			perk.run(mode, shot, level, fallen)
		end
	end
end

function Perks.hurt(mode: Mode, player: Player)
	guard(mode, player, mode.props.protection_seconds + GRACE_SECONDS * Upgrades.level(player, "grace"))
	if Upgrades.level(player, "revenge") > 0 then
		local shot = Strikes.shot(player, player.pos)
		Strikes.blast(shot, player.pos, REVENGE_RADIUS)
		game.emit("gadget_struck", shot)
	end
end

-- Returns whether the player may shoot skulls. The mode lends the timer a name: `release_skull`.
function Perks.stun_skull(mode: Mode, player: Player, skull: Bicho): boolean
	if Upgrades.level(player, "exorcist") == 0 then
		return false
	elseif skull.vel ~= vector.zero then
		mode:after(STUN_SECONDS, "release_skull", skull, skull.vel)
		skull.vel = vector.zero
		game.effect("base:freeze", skull)
	end
	return true
end

function Perks.release_skull(_mode: Mode, skull: Bicho, vel: vector)
	if skull.alive then
		skull.vel = vel
	end
end

function Perks.combo_changed(player: Player, combo: number)
	if Upgrades.level(player, "frenzy") > 0 and player.data.plain_reload then
		player.reload = player.data.plain_reload * Upgrades.factor(player, "reload") / (1 + FRENZY_STEP * combo)
	end
end

-- Gives a player as many moons as they have earned, evenly spaced.
local function raise_moons(player: Player)
	for _, moon in game.bichos("base:gadget_moon") do
		if moon.owner == player then
			moon:destroy(true)
		end
	end
	local moons = if player.alive then Upgrades.level(player, "moon") else 0
	for index = 1, moons do
		game.spawn("base:gadget_moon", { pos = player.pos, owner = player, props = { phase = 360 * index / moons } })
	end
end

function Perks.spawned(player: Player)
	player.data.plain_reload = player.reload
	Upgrades.restore(player)
	raise_moons(player)
end

function Perks.taken(player: Player, id: string)
	if id == "heart" then
		player.lives += 1
	elseif id == "moon" then
		raise_moons(player)
	end
end

function Perks.forget(player: Player)
	player.data.nova_hits, player.data.mine_shots, player.data.plating_wave = nil, nil, nil
	player.data.phase_at = nil
	Upgrades.forget(player)
end

return Perks
