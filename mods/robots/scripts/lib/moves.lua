--!strict
-- A move is a skill or an item, named by the id of its data file.
local Effects: Plain = require("robots:effects")
local Robot = require("robots:robot")

local Moves = {}

Moves.STRIKE = "robots:robot_skill_strike"
Moves.GUARD = "robots:robot_skill_guard"
Moves.FLEE = "robots:robot_skill_flee"

-- The skills of a player's class that their rank has earned.
function Moves.skills(player: Player): { string }
	local skills = {}
	for _, lesson in Robot.kind(player).skills do
		if lesson.rank <= player.data.rank then
			table.insert(skills, lesson.skill :: string)
		end
	end
	return skills
end

-- Whether a move belongs to what the robot is doing: "battle" or "roam".
function Moves.fits(robot: Entity, id: string): boolean
	return table.find(game.read(id).contexts, if robot.data.battle then "battle" else "roam") ~= nil
end

-- The turns to go before a robot may repeat a move.
function Moves.wait(robot: Entity, id: string): number
	local battle = robot.data.battle
	return if battle then math.max(0, (robot.data.status.ready[id] or 0) - battle.data.turn) else 0
end

function Moves.usable(robot: Entity, id: string): boolean
	return Moves.fits(robot, id) and Moves.wait(robot, id) == 0 and robot.data.energy >= (game.read(id).cost or 0)
end

-- Pays for a move and applies its effects in order, until one of them ends the battle.
function Moves.use(robot: Entity, id: string, foe: Entity?)
	local move, battle = game.read(id), robot.data.battle
	local slot = table.find(robot.data.items, id)
	if slot then
		table.remove(robot.data.items, slot)
	end
	Robot.charge(robot, -(move.cost or 0))
	if battle and move.cooldown then
		robot.data.status.ready[id] = battle.data.turn + move.cooldown + 1
	end
	if move.on_user then
		game.effect(move.on_user, robot)
	end
	if move.on_foe and foe then
		game.effect(move.on_foe, foe)
	end
	for _, effect in move.effects do
		assert(Effects[effect.kind] ~= nil, `{id} names an unknown effect, "{effect.kind}"`)
		Effects[effect.kind](robot, effect.amount, foe)
		if battle and not battle.alive then
			break
		end
	end
end

return Moves
