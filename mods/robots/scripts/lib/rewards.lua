--!strict
-- What robots gain: experience, which is a player's `score`, ranks, skills and items.
local Robot = require("robots:robot")

local Rewards = {}

local GOLD = "#ffd84a"

-- Raises a robot by one rank, which mends it and may teach it a skill.
function Rewards.promote(robot: any)
	robot.data.rank += 1
	Robot.refit(robot)
	game.effect("robots:rank_up", robot)
	game.popup({ "Rank {1}", robot.data.rank }, robot.pos - vec(0, 64), GOLD)
	for _, lesson in Robot.kind(robot).skills or {} do
		if lesson.rank == robot.data.rank then
			local skill = game.read(lesson.skill)
			robot:tell({ "You learn {1}. {2}", { skill.title }, { skill.about } })
		end
	end
end

function Rewards.experience(player: Player, points: number)
	local needs = game.read("robots:ranks").experience
	player.score += points
	while player.score >= (needs[player.data.rank + 1] or math.huge) do
		Rewards.promote(player)
	end
end

function Rewards.item(robot: any, id: string)
	table.insert(robot.data.items, id)
	if robot:is("player") then
		local item = game.read(id)
		game.popup({ item.title }, robot.pos + vec(0, 44), GOLD)
		robot:tell({ "You get: {1}. {2}", { item.title }, { item.about } })
	end
end

-- The id of an item of any mod, picked by its `frequency`.
function Rewards.random_item(): string
	local lots = {}
	for _, id in game.data_files("robot_item_") do
		for _ = 1, game.read(id).frequency do
			table.insert(lots, id)
		end
	end
	return lots[game.random(#lots)]
end

-- Pays the winner of a battle. A foe of higher rank is worth more, and one of lower rank less.
function Rewards.victory(winner: any, loser: any)
	local items = loser.data.items
	if #items > 0 and game.random() < game.props.loot_chance then
		local id = table.remove(items, game.random(#items)) :: string
		Rewards.item(winner, id)
		if loser:is("player") then
			loser:tell({ "{1} takes your {2}.", Robot.name(winner), { game.read(id).title } })
		end
	end
	if winner:is("player") then
		local odds = math.clamp(1 + 0.3 * (loser.data.rank - winner.data.rank), 0.2, 2)
		local points = math.round(Robot.kind(loser).worth * odds)
		game.popup({ "+{1} XP", points }, winner.pos - vec(0, 40), GOLD)
		winner:sound("robots:victory")
		Rewards.experience(winner, points)
	elseif winner:is("hunter") then
		Rewards.promote(winner)
	end
end

return Rewards
