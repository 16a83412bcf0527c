--!strict
-- What a cooperative bot knows of each world's bichos and tiles. A world's module has any of the hooks of `Hooks`.
-- Every module is asked in every level, so a hook looks for its own types first, and returns nil if there are none.
local Tactics = {}

-- A box to keep out of. It moves at `vel`, and hurts from `from` to `to` seconds from now; by default, throughout.
export type Danger = { pos: vector, size: vector, vel: vector?, from: number?, to: number? }

export type Hooks = {
	-- What hitting this bicho from `spot` in `seconds` adds to a shot, in place of the goal's opinion. About 0.2 is
	-- ordinary prey, 0 is no use, and below 0 forbids the shot. With no `spot`: is it worth lining up on at all?
	worth: ((bot: Bot, bicho: Bicho, spot: vector?, seconds: number?) -> number?)?,
	-- More places to try a shot from in `seconds`, beside those in a row or a column with one of `targets`.
	spots: ((bot: Bot, targets: { Bicho }, seconds: number) -> { vector }?)?,
	-- A place to walk to, and to stay at, for as long as this returns it. The bot dodges and fires on its way.
	errand: ((bot: Bot) -> vector?)?,
	-- What to keep out of, beside the bichos tagged "hazard".
	dangers: ((bot: Bot) -> { Danger }?)?,
	-- Runs first on each tick that the bot is in play. True means that it has set the bot's inputs itself.
	think: ((bot: Bot) -> boolean?)?,
	-- The bot saw an effect.
	on_effect: ((bot: Bot, effect: string, pos: vector, entity: Entity?) -> ())?,
}

local WORLDS: { Hooks } = {
	require("base:tactics_bones"),
	require("base:tactics_walls"),
	require("base:tactics_mirrors"),
	require("base:tactics_minds"),
	require("base:tactics_dark"),
}

-- The first answer of any world that is neither nil nor false.
local function first(hook: string, ...: any): any
	for _, world in WORLDS :: { any } do
		local answer = world[hook] and world[hook](...)
		if answer then
			return answer
		end
	end
	return nil
end

-- The lists of all the worlds, as one.
local function all(hook: string, ...: any): { any }
	local joined = {}
	for _, world in WORLDS :: { any } do
		local list = world[hook] and world[hook](...)
		if list then
			table.move(list, 1, #list, #joined + 1, joined)
		end
	end
	return joined
end

-- The lowest opinion counts, so that any world can forbid a shot.
function Tactics.worth(bot: Bot, bicho: Bicho, spot: vector?, seconds: number?): number?
	local lowest: number? = nil
	for _, world in WORLDS do
		local worth = if world.worth then world.worth(bot, bicho, spot, seconds) else nil
		if worth then
			lowest = math.min(worth, lowest or worth)
		end
	end
	return lowest
end

function Tactics.spots(bot: Bot, targets: { Bicho }, seconds: number): { vector }
	return all("spots", bot, targets, seconds)
end

function Tactics.errand(bot: Bot): vector?
	return first("errand", bot)
end

function Tactics.dangers(bot: Bot): { Danger }
	return all("dangers", bot)
end

function Tactics.think(bot: Bot): boolean
	return first("think", bot) == true
end

function Tactics.on_effect(bot: Bot, effect: string, pos: vector, entity: Entity?)
	all("on_effect", bot, effect, pos, entity)
end

return Tactics
