--!strict
-- A round: at dusk all are alike, at night some are secretly seekers, and when it is over everything is shown.
local Lanterns = require("lanterns")
local Panel = require("panel")
local Roles = require("roles")
local Talk = require("talk")
local Torches = require("torches")

local Hide = { on_chat = Talk.on_chat }

local DUSK_SECONDS = 5
local HEAD_START_SECONDS = 12
local NEWS_SECONDS = 4
local REVEAL_SECONDS = 4
local BEAT_TICKS = 6 -- Lanterns and the HUD are updated this often.
local STRIDE = 56 -- Between footprints, in px.
local GRAB_SEARCH = 300 -- A grab takes the nearest player that it hit. With lag they may be this far off by now.
local WIN_POINTS = 3

-- `data` outlasts a level, so the last round's is cleared.
local function enter(player: Player)
	for _, key in { "ghost", "torch", "tending", "horns", "ready_at", "last_print" } do
		player.data[key] = nil
	end
	player.data.role, player.data.points, player.team = "hiders", 0, nil
	player:spawn()
	player.can_fire = false
	Panel.give_arrow(player)
end

function Hide.on_start(mode: Mode)
	mode.data.phase = "dusk"
	for _, lantern in game.bichos("lantern") do
		Lanterns.set_lit(lantern, false)
	end
	for _, player in game.players() do
		enter(player)
	end
	game.hud("map", { at = "top_right", minimap = 170 })
	mode:after(DUSK_SECONDS, "night_falls")
end

-- Everyone would know that a latecomer is no seeker, so they wait as a ghost.
function Hide.on_join(mode: Mode, player: Player, starting: boolean)
	if starting then
		player.data.picked = if player.bot then nil else player.team
		return
	end
	enter(player)
	if mode.data.phase == "night" then
		Roles.make_ghost(player)
	elseif mode.data.phase == "over" then
		Roles.reveal()
	end
end

function Hide.on_leave(_: Mode, player: Player)
	Torches.drop(player)
	for _, key in { "horns", "arrow" } do
		if player.data[key] and player.data[key].alive then
			player.data[key]:destroy(true)
		end
	end
end

function Hide.night_falls(mode: Mode)
	if #game.players() < 2 then
		game.hud("clock", { at = "top", text = "Waiting for another player" })
		mode:after(DUSK_SECONDS, "night_falls")
		return
	end
	mode.data.phase, mode.data.midnight = "night", game.tick + math.round(mode.props.night_seconds * 60)
	game.hud("clock", { at = "top", text = "Midnight in", countdown = mode.data.midnight })
	game.sound("toll")
	for _, lantern in game.bichos("lantern") do
		if lantern.data.lit then -- What was lit while waiting for players was only practice.
			Lanterns.set_lit(lantern, false)
		end
	end
	Roles.deal(mode.props.seekers)
	mode.data.seeker_names = {}
	for _, seeker in Roles.seekers() do
		table.insert(mode.data.seeker_names, seeker.name)
	end
	for _, player in game.players() do
		Roles.rest(player, HEAD_START_SECONDS)
		Panel.announce(player, #mode.data.seeker_names)
		mode:after(NEWS_SECONDS, "clear_news", player)
	end
	mode:after(HEAD_START_SECONDS, "open_season")
end

function Hide.clear_news(_: Mode, player: Player)
	if player.alive then
		player:hud("news", nil)
	end
end

function Hide.open_season(mode: Mode)
	for _, player in game.players() do
		player.can_fire = mode.data.phase == "night" and Roles.is_living(player)
	end
end

-- Makes a ghost of a player. What they leave behind shows the finder what they were.
local function put_out(mode: Mode, player: Player, news: Text)
	local seeker = Roles.is_seeker(player)
	game.effect(if seeker then "unmasked" else "caught", player.pos)
	local remains = game.spawn(if seeker then "mask" else "cloak", { pos = player.pos })
	remains.data.name = player.name
	Torches.drop(player)
	Roles.make_ghost(player)
	player:hud("news", { at = "center", offset = vec(0, 240), text = news, boxed = true })
	mode:after(NEWS_SECONDS, "clear_news", player)
end

-- Both sides grab alike, and a hider who guesses wrong falls just as one who is caught.
function Hide.on_shot(mode: Mode, shot: Shot)
	local player = shot.player
	if mode.data.phase ~= "night" or not Roles.is_ready(player) then
		return
	end
	for _, other in game.near(player.pos, GRAB_SEARCH, "player") do
		local target = other :: Player
		if not table.find(shot.hits, other) or not Roles.is_living(target) then
			continue
		elseif Roles.is_seeker(player) ~= Roles.is_seeker(target) then
			player.data.points += 1
			if Roles.is_seeker(player) then
				Roles.rest(player, mode.props.rest_seconds)
			end
			put_out(mode, target, { "{1} got you", player.name })
			return
		elseif not Roles.is_seeker(player) then
			put_out(mode, player, { "{1} was no seeker", target.name })
			return
		end
	end
end

local function report(player: Player, remains: Bicho)
	local name = remains.data.name
	if remains:is("mask") then
		game.say({ "{1} found the mask of {2}, a seeker.", player.name, name })
	else
		game.say({ "{1} found the cloak of {2}, a hider.", player.name, name })
	end
	game.sound("alarm")
	local candle = game.spawn("candle", { pos = remains.pos })
	candle.label = name
	remains:destroy(true)
end

local function use(player: Player)
	if Roles.is_living(player) then
		local remains = game.near(player.pos, Lanterns.REACH, "unreported")[1]
		local torch = Torches.in_reach(player, Lanterns.REACH)
		if remains then
			report(player, remains :: Bicho)
		elseif torch then
			Torches.take(player, torch)
		end
	end
	player.data.tending = Lanterns.in_reach(player)
end

function Hide.on_action(mode: Mode, player: Player, action: string, down: boolean)
	if not down or not player.alive or mode.data.phase == "over" then
		return
	elseif action == "use" then
		use(player)
	elseif action == "torch" then
		Torches.toggle(player)
	elseif action == "drop" then
		Torches.drop(player)
	end
end

-- Hiders leave footprints that only seekers see.
local function leave_footprints()
	local seekers = Roles.seekers()
	for _, hider in Roles.living("hiders") do
		local step = hider.pos - (hider.data.last_print or vector.zero)
		if vector.magnitude(step) >= STRIDE then
			hider.data.last_print = hider.pos
			local footprint = game.spawn("footprint", { pos = hider.pos })
			footprint.seen_by, footprint.angle = seekers, game.angle(step)
		end
	end
end

-- The side that has won and why, or nil.
local function verdict(mode: Mode): (string?, string)
	if #Roles.living("seekers") == 0 then
		return "hiders", "No seeker is left"
	elseif #Roles.living("hiders") == 0 then
		return "seekers", "No hider is left"
	elseif #Lanterns.cold() == 0 and game.count("lantern") > 0 then
		return "hiders", "Every lantern is lit"
	end
	return if game.tick >= mode.data.midnight then "seekers" else nil, "Midnight has come"
end

-- The scoreboard is public, so points wait until now.
local function end_round(mode: Mode, winners: string, reason: string)
	mode.data.phase = "over"
	Roles.reveal()
	for _, player in game.players() do
		player.score += player.data.points + (if player.data.role == winners then WIN_POINTS else 0)
	end
	Panel.show_result(winners, reason, mode.data.seeker_names)
	game.sound(if winners == "hiders" then "chime" else "toll")
	mode:after(REVEAL_SECONDS, "declare", winners)
end

function Hide.declare(_: Mode, winners: string)
	game.win(winners)
end

function Hide.on_tick(mode: Mode)
	if game.tick % BEAT_TICKS ~= 0 or mode.data.phase == "over" then
		return
	end
	Lanterns.work(mode, BEAT_TICKS / 60)
	Panel.update(mode)
	if mode.data.phase == "night" then
		leave_footprints()
		local winners, reason = verdict(mode)
		if winners then
			end_round(mode, winners, reason)
		end
	end
end

-- A grab is a guess, so the results show no accuracy.
function Hide.counts_shots(): boolean
	return false
end

return Hide
