--!strict
-- Deals players into the teams "red" and "blue", and tells friend from foe.
local Teams = {}

-- How many players each team has.
export type Sizes = { [string]: number }

-- The team that a person picked in the lobby, or else the one whose colour they chose. A bot has no choice.
local function choice(player: Player): string?
	local wish = game.data.picked_teams and game.data.picked_teams[player] or player.color
	return if not player.bot and (wish == "red" or wish == "blue") then wish else nil
end

local function assign(player: Player, sizes: Sizes)
	local team = choice(player) or if sizes.blue < sizes.red then "blue" else "red"
	player.team = team
	sizes[team] += 1
end

-- Friends who have all kept the same colour would have nobody to play against. The last of `players` who has picked
-- no team changes sides.
local function fill_empty_team(sizes: Sizes, players: { Player })
	if sizes.red + sizes.blue < 2 or (sizes.red > 0 and sizes.blue > 0) then
		return
	end
	local picked = game.data.picked_teams or {}
	for index = #players, 1, -1 do
		if not picked[players[index]] then
			players[index].team = if sizes.red == 0 then "red" else "blue"
			return
		end
	end
end

function Teams.sizes(): Sizes
	local sizes: Sizes = { red = 0, blue = 0 }
	for _, player in game.players() do
		if player.team then
			sizes[player.team] += 1
		end
	end
	return sizes
end

-- Whether both teams have a player.
function Teams.are_opposed(): boolean
	local sizes = Teams.sizes()
	return sizes.red > 0 and sizes.blue > 0
end

-- Whether `other` is a player on another side. Without a team, a player is a side of their own.
function Teams.is_enemy(player: Player, other: Entity): boolean
	return other ~= player and other:is("player") and (player.team == nil or (other :: Player).team ~= player.team)
end

-- Keeps a player in the team that they come with, for the whole match. Call it in `on_join` while `starting`.
function Teams.keep(player: Player)
	game.data.picked_teams = game.data.picked_teams or {}
	game.data.picked_teams[player] = player.team
end

-- Puts a newcomer in the team of their choice, or else the smaller.
function Teams.admit(player: Player)
	player.team = nil
	local sizes = Teams.sizes()
	assign(player, sizes)
	fill_empty_team(sizes, { player })
end

-- Deals everyone afresh. Those with a choice go first, so that the others even the teams out.
function Teams.deal()
	local sizes, undecided = { red = 0, blue = 0 }, {}
	for _, player in game.players() do
		if choice(player) then
			assign(player, sizes)
		else
			table.insert(undecided, player)
		end
	end
	for _, player in undecided do
		assign(player, sizes)
	end
	fill_empty_team(sizes, game.players())
end

return Teams
