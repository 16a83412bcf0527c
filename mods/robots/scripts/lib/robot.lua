--!strict
-- The figures of a robot, whether a player or a hunter. They are kept in its `data`, and its hull is its `health`.
local Robot = {}

-- A player's class or a hunter's props. Both have `title`, `hull`, `power`, `energy`, `speed` and `worth`.
function Robot.kind(robot: any): Plain
	return if robot:is("player") then game.read(robot.data.class) else robot.props
end

-- Its name, as an argument for a template.
function Robot.name(robot: any): Text
	return if robot:is("player") then robot.name else { robot.props.title }
end

-- A figure of its kind, grown by its rank and its upgrades.
local function grown(robot: Entity, figure: string): number
	local growth = game.read("robots:ranks").growth * (robot.data.rank - 1)
	return Robot.kind(robot)[figure] * (1 + growth + robot.data.upgrades[figure])
end

function Robot.power(robot: Entity): number
	return grown(robot, "power")
end

function Robot.max_energy(robot: Entity): number
	return Robot.kind(robot).energy + robot.data.rank - 1
end

-- Makes its body match its figures, with a whole hull.
function Robot.refit(robot: Entity)
	robot.max_health = math.round(grown(robot, "hull"))
	robot.health = robot.max_health
	robot.label = tostring(robot.data.rank)
end

-- Gives it the figures of a new robot of this rank.
function Robot.build(robot: Entity, rank: number)
	local data = robot.data
	data.rank, data.items, data.upgrades = rank, {}, { hull = 0, power = 0 }
	data.energy = Robot.max_energy(robot)
	data.protected_until, data.hasty_until = 0, 0
	Robot.refit(robot)
end

-- Mends this share of its hull, and returns the points gained.
function Robot.repair(robot: Entity, share: number): number
	local points = math.min(math.ceil(robot.max_health * share), robot.max_health - robot.health)
	robot.health += points
	return points
end

-- Adds energy, or with a negative amount takes it.
function Robot.charge(robot: Entity, amount: number)
	robot.data.energy = math.clamp(robot.data.energy + amount, 0, Robot.max_energy(robot))
end

function Robot.protect(robot: Entity, seconds: number)
	robot.data.protected_until = game.tick + seconds * 60
end

-- Whether it stands in its own safe zone.
function Robot.at_home(robot: Entity): boolean
	local pad = robot.data.pad
	return pad ~= nil and vector.magnitude(robot.pos - pad.pos) <= pad.size.x / 2
end

-- Whether it is in the arena and in no battle.
function Robot.roaming(robot: Entity): boolean
	return robot.alive and robot.data.battle == nil
end

-- Whether it can be attacked.
function Robot.exposed(robot: Entity): boolean
	return Robot.roaming(robot) and not Robot.at_home(robot) and game.tick >= robot.data.protected_until
end

-- Starts a battle if both are free to fight, and returns whether it did.
function Robot.attack(attacker: Entity, defender: Entity): boolean
	local free = Robot.roaming(attacker) and not Robot.at_home(attacker) and Robot.exposed(defender)
	if not free or game.outcome() ~= "running" then
		return false
	end
	game.spawn("robots:battle", { pos = (attacker.pos + defender.pos) / 2 }):send("begin", attacker, defender)
	return true
end

return Robot
