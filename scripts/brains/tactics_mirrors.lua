--!strict
-- What a cooperative bot knows of mirrors. coop_tactics.lua describes the hooks.
local Optics = require("base:mirror_optics")
local Puzzler = require("base:mirror_puzzler")

local Tactics = {}

local TURN_WORTH = 0.1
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

function Tactics.think(bot: Bot): boolean
	local data = bot.data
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
local function is_parried(bearer: Bicho, spot: vector, seconds: number): boolean
	local offset = vector.abs(game.forecast(bearer, seconds) - spot)
	return math.min(offset.x, offset.y) < bearer.size.x / 2 + ON_SPOT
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
	local shield = game.nearest(bicho.pos, "base:mirror_shield")
	local faces_bot = shield and shield.parent == bicho and game.nearest(bicho.pos, "player") == bot.player
	-- Close to, a quick step can outrun the mirror, and `would_hit` is the judge of that.
	return if faces_bot and seconds > GLOW_SECONDS and is_parried(bicho, spot, seconds) then 0 else nil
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
