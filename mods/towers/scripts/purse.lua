--!strict
-- Gold. All income is shared equally, and each builder spends their own part, so nobody can spend a friend's savings.
local Purse = {}

-- Each builder after the first adds this much to the income and to the creeps' health, up to a full crew.
local PER_BUILDER = 0.5
local FULL_CREW = 8

function Purse.crew_factor(): number
	return 1 + PER_BUILDER * (math.clamp(#game.players(), 1, FULL_CREW) - 1)
end

-- Purses are kept by key, so one who leaves and returns finds theirs as it was.
function Purse.gold(mode: Mode, player: Player): number
	return math.floor(mode.data.purses[player.key] or 0)
end

function Purse.add(mode: Mode, player: Player, gold: number)
	mode.data.purses[player.key] = (mode.data.purses[player.key] or 0) + gold
end

-- Notes income, as a lone builder would get it. A thousand kills are cheap, since `share_out` does the rest later.
function Purse.earn(mode: Mode, gold: number)
	mode.data.unshared += gold
end

function Purse.share_out(mode: Mode)
	local players = game.players()
	if #players == 0 then
		return
	end
	local each = mode.data.unshared * Purse.crew_factor() / #players
	for _, player in players do
		Purse.add(mode, player, each)
	end
	mode.data.earned += mode.data.unshared
	mode.data.unshared = 0
end

function Purse.start(mode: Mode)
	mode.data.purses = {}
	mode.data.earned = 0
	mode.data.unshared = mode.props.gold
	Purse.share_out(mode)
end

-- A newcomer makes the creeps tougher, and so brings what one more builder would have added to the income so far.
function Purse.welcome(mode: Mode, player: Player)
	if not mode.data.purses[player.key] then
		Purse.add(mode, player, mode.data.earned * PER_BUILDER)
	end
	Purse.share_out(mode)
end

return Purse
