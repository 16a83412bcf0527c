--!strict
-- What a cooperative bot knows of mirrors. coop_tactics.lua describes the hooks.
local Guard = require("base:mirror_guard")
local Optics = require("base:mirror_optics")
local Puzzler = require("base:mirror_puzzler")

local Tactics = {}

local SHIELD = "base:mirror_shield"
local TURN_WORTH = 0.1
-- A hand mirror covers this many degrees to either side, and the bot looks at it this many ticks apart.
local COVER, WATCH_TICKS = 60, 6
-- In px: how near its spot a shot at a swivel must be, and how far it watches bolts.
local ON_SPOT, SIGHT = 12, 340
-- It follows a bolt this many steps ahead, each of this many seconds.
local STEPS, STEP = 8, 1 / 12
-- In seconds: the queen's glow will not have faded this soon.
local GLOW_SECONDS = 0.5

-- Changes whenever a swivel turns or a bicho dies. It is nil while one is turning.
local function situation(swivels: { Bicho }): string?
	local summary = `{game.count("bicho")}`
	for _, swivel in swivels do
		if swivel.spin ~= 0 then
			return nil
		end
		summary ..= ` {swivel.id}:{swivel.angle}`
	end
	return summary
end

-- Notes the fastest that it has seen each hand mirror go round.
local function watch_shields(bot: Bot)
	local before, now = bot.data.hand_mirrors or {}, {}
	for _, shield in game.bichos(SHIELD) do
		local note = before[shield] or { angle = shield.angle, turn = 0 }
		local turn = math.abs(Guard.swing(note.angle, shield.angle)) * 60 / WATCH_TICKS
		now[shield] = { angle = shield.angle, turn = math.max(turn, note.turn) }
	end
	bot.data.hand_mirrors = now
end

function Tactics.think(bot: Bot): boolean
	local data = bot.data
	if game.tick % WATCH_TICKS == 0 then
		watch_shields(bot)
	end
	if game.tile_size == 0 or game.count("swivel") == 0 then
		data.swivel_spot = nil
		return false
	end
	local now = situation(game.bichos("swivel"))
	if now ~= data.swivel_situation then
		local hits = bot:hud("hits")
		local needed = if hits and hits.value then game.count("bicho") / math.max(1, hits.value) else 1
		data.swivel_situation = now
		data.swivel_spot = now and Puzzler.next_spot(bot.player, math.max(1, needed))
	end
	return false
end

-- Whether a bicho that holds a mirror will have turned it to a shot from this spot.
local function is_parried(bot: Bot, bearer: Bicho, spot: vector, seconds: number): boolean
	local shield = game.near(bearer.pos, bearer.size.x / 2, SHIELD)[1] :: Bicho?
	local offset = spot - game.forecast(bearer, seconds)
	local in_line = math.min(math.abs(offset.x), math.abs(offset.y)) < bearer.size.x / 2 + ON_SPOT
	if not shield or not in_line or game.nearest(bearer.pos, "player") ~= bot.player then
		return false
	end
	local note = (bot.data.hand_mirrors or {})[shield]
	local turn = if note and note.turn > 0 then note.turn else math.huge
	return math.abs(Guard.swing(shield.angle, game.angle(offset))) <= COVER + turn * (seconds + 1 / 60)
end

function Tactics.worth(bot: Bot, bicho: Bicho, spot: vector?, seconds: number?): number?
	if bicho:is("swivel") then
		local wanted = bot.data.swivel_spot
		return if wanted and vector.magnitude((spot or wanted) - wanted) <= ON_SPOT then TURN_WORTH else 0
	elseif not spot or not seconds or not bicho:is("shielded") then
		return nil
	elseif bicho.aura and seconds < GLOW_SECONDS then
		return 0
	end
	return if is_parried(bot, bicho, spot, seconds) then 0 else nil
end

function Tactics.spots(bot: Bot, _targets: { Bicho }, _seconds: number): { vector }?
	return bot.data.swivel_spot and { bot.data.swivel_spot }
end

-- It walks to the window, and leaves the last steps to the plan for its shot.
function Tactics.errand(bot: Bot): vector?
	local spot = bot.data.swivel_spot
	return if spot and vector.magnitude(spot - bot.player.pos) > game.tile_size then spot else nil
end

-- Where the bolts will fly after their next mirror.
function Tactics.dangers(bot: Bot): { any }?
	local dangers = {}
	for _, bolt in game.near(bot.player.pos, SIGHT, "base:mirror_bolt") do
		for step = 0, STEPS - 1 do
			local point, vel = Optics.bend(bolt.pos + bolt.vel * step * STEP, bolt.vel, STEP)
			if point and vel then
				local from = vector.magnitude(point - bolt.pos) / vector.magnitude(vel)
				table.insert(dangers, { pos = point - vel * from, size = bolt.size, vel = vel, from = from })
				break
			end
		end
	end
	return dangers
end

return Tactics
