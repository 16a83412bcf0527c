--!strict
-- The HUD. All that depends on a role goes through `player:hud`, which only that player is sent.
local Lanterns = require("lanterns")
local Roles = require("roles")
local Torches = require("torches")

local Panel = {}

local COLORS: { [string]: string } = { hiders = "#ffd166", seekers = "#ff4d79" }
local GHOST_COLOR = "#9fe8ff"
local ARROW_STEP = 15 -- In degrees. A coarse arrow changes seldom, which costs little traffic.

-- The `value` is for bots: 1 for a seeker, and 0 for a hider.
local function role_card(mode: Mode, player: Player): HudItem?
	local seeker = Roles.is_seeker(player)
	local card: HudItem = { at = "top_left", boxed = true, color = COLORS[player.data.role] }
	if mode.data.phase == "dusk" then
		return nil
	elseif not Roles.is_living(player) then
		card.text, card.color = "You are a ghost", GHOST_COLOR
		card.detail = if seeker then "Only ghosts hear you." else "You can still light lanterns, slowly."
	elseif seeker then
		card.text, card.detail = "You are a SEEKER", "Catch them unseen. Snuff lanterns."
	else
		card.text, card.detail = "You are a HIDER", "Light the lanterns. Trust nobody."
	end
	card.value = if seeker then 1 else 0
	return card
end

local function grab_card(player: Player): HudItem?
	if not player.data.ready_at or not Roles.is_living(player) then
		return nil
	elseif game.tick < player.data.ready_at then
		return { at = "top_left", size = "small", text = "You can grab in", countdown = player.data.ready_at }
	elseif Roles.is_seeker(player) then
		return { at = "top_left", size = "small", text = "Click to catch a hider", color = COLORS.seekers }
	end
	return { at = "top_left", size = "small", text = "Click to unmask a seeker. If you are wrong, you are out." }
end

local function prompt(player: Player): HudItem?
	local lantern, living = Lanterns.in_reach(player), Roles.is_living(player)
	if living and game.near(player.pos, Lanterns.REACH, "unreported")[1] then
		return { text = "Use: raise the alarm", boxed = true }
	elseif living and Torches.in_reach(player, Lanterns.REACH) then
		return { text = "Use: take the torch", boxed = true }
	elseif lantern then
		local text = if lantern.data.lit then "Hold Use: snuff the lantern" else "Hold Use: light the lantern"
		return { text = text, bar = lantern.data.work, boxed = true }
	end
	return nil
end

-- Turns a player's own arrow to the nearest cold lantern.
local function point_the_way(player: Player, cold: { Bicho })
	local nearest: vector? = nil
	for _, lantern in cold do
		local way = lantern.pos - player.pos
		if not nearest or vector.magnitude(way) < vector.magnitude(nearest) then
			nearest = way
		end
	end
	if nearest then
		player.data.arrow.angle = math.round(game.angle(nearest) / ARROW_STEP) * ARROW_STEP
	end
end

function Panel.give_arrow(player: Player)
	local arrow = game.spawn("arrow", { pos = player.pos })
	arrow.seen_by = { player }
	arrow:attach(player)
	player.data.arrow = arrow
end

function Panel.update(mode: Mode)
	local cold, all = Lanterns.cold(), game.count("lantern")
	game.hud("lanterns", { at = "top", icon = "lantern#8", text = { "{1} of {2} lit", all - #cold, all } })
	for _, player in game.players() do
		if player.alive then
			player:hud("card", role_card(mode, player))
			player:hud("grab", grab_card(player))
			player:hud("prompt", prompt(player))
			point_the_way(player, cold)
		end
	end
end

-- Tells each player their role in the middle of the screen.
function Panel.announce(player: Player, seekers: number)
	local seeker = Roles.is_seeker(player)
	player:hud("news", {
		at = "center",
		offset = vec(0, 240),
		size = "large",
		boxed = true,
		color = COLORS[player.data.role],
		text = if seeker then "You are a SEEKER" else "You are a HIDER",
		detail = { "Seekers tonight: {1}", seekers },
	})
	if seeker then
		player:tell("/t talks to the seekers. /t !text whispers to those nearby, as a hider's /t does.")
	else
		player:tell("/t whispers to those nearby, whoever they are.")
	end
end

function Panel.show_result(winners: string, reason: string, seekers: { string })
	game.hud("clock", nil)
	for _, player in game.players() do
		for _, key in { "news", "grab", "prompt" } do
			player:hud(key, nil)
		end
	end
	game.hud("result", {
		at = "bottom",
		size = "large",
		boxed = true,
		color = COLORS[winners],
		text = reason,
		detail = { "The seekers were: {1}", table.concat(seekers, ", ") },
	})
end

return Panel
