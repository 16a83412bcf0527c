--!strict
-- Announces streaks and multiple kills.
--
-- A mode that uses it calls `count_kill` in `on_kill`, `announce` in `on_shot`, and `end_streak` when a player dies or
-- a round starts. It lends the timer a name:
--     MyMode.hide_feat = Feats.hide_feat
local Feats = {}

local BANNER_SECONDS = 2
local GOLD = "#ffe070"
-- A streak is announced at this length, and then at each multiple of the step.
local FIRST_STREAK, STREAK_STEP = 3, 5
local MULTIPLE_KILLS = { [2] = "Double kill!", [3] = "Triple kill!" }

local function show_banner(mode: Mode, player: Player, feat: Text)
	local text = { "{1}: {2}", player.name :: any, feat }
	game.hud("feat", { at = "top_right", text = text, color = GOLD, boxed = true })
	game.popup(feat, player.pos, GOLD)
	game.sound("base:feat", player.pos)
	mode:cancel("hide_feat")
	mode:after(BANNER_SECONDS, "hide_feat")
end

local function is_milestone(streak: number): boolean
	return streak == FIRST_STREAK or (streak > 0 and streak % STREAK_STEP == 0)
end

function Feats.end_streak(player: Player)
	player.data.streak = 0
end

-- A shot's kills all come before its `on_shot`.
function Feats.count_kill(killer: Player, victim: Player?)
	local data = killer.data
	if data.kill_tick ~= game.tick then
		data.kill_tick, data.kill_places = game.tick, {}
	end
	table.insert(data.kill_places, (victim or killer).pos)
	data.streak = if killer.alive then (data.streak or 0) + 1 else 0
end

function Feats.announce(mode: Mode, player: Player)
	local data = player.data
	if data.kill_tick ~= game.tick then
		return
	end
	data.kill_tick = nil
	local kills = #data.kill_places
	if kills > 1 then
		for _, pos in data.kill_places do
			game.effect("base:multikill", pos, GOLD)
		end
		show_banner(
			mode,
			player,
			if MULTIPLE_KILLS[kills] then { MULTIPLE_KILLS[kills] } else { "{1} at once!", kills }
		)
	elseif is_milestone(data.streak) then
		show_banner(mode, player, { "{1} in a row!", data.streak })
	end
end

function Feats.hide_feat()
	game.hud("feat", nil)
end

return Feats
