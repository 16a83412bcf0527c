--!strict
-- Notes where runners go, and replays the record. A path is x, y, x, y and so on.
--
-- The ghost is given a velocity toward each next point, so clients move it smoothly in between.
local Ghost = {}

local TICKS_A_POINT = 6
-- A longer stride is a return to a checkpoint.
local LONGEST_STRIDE = 160

local function point(path: { number }, index: number): vector?
	return if path[index * 2] then vec(path[index * 2 - 1], path[index * 2]) else nil
end

-- Call it on every tick of a run. Out of the arena, a runner stays at their last point.
function Ghost.note(path: { number }, player: Player, ticks: number)
	if #path / 2 * TICKS_A_POINT <= ticks then
		local pos = if player.alive then player.pos else point(path, #path / 2) or vec(0, 0)
		table.insert(path, math.round(pos.x))
		table.insert(path, math.round(pos.y))
	end
end

function Ghost.release(name: string, path: { number })
	local ghost = game.spawn("race:ghost", { pos = point(path, 1) })
	ghost.label, ghost.data.path = name, path
	ghost:send("stride", 2)
end

-- The timer.
function Ghost.stride(self: Bicho, index: number)
	local to = point(self.data.path, index)
	if not to then
		self:destroy(true)
		return
	end
	if vector.magnitude(to - self.pos) > LONGEST_STRIDE then
		self.pos = to
	end
	local way = to - self.pos
	local clip = if way.y < -2 then "jump" elseif way.y > 2 then "fall" elseif math.abs(way.x) > 2 then "run" else "idle"
	if self.clip ~= clip then
		self.clip = clip
	end
	self.vel = way * 60 / TICKS_A_POINT
	self:after(TICKS_A_POINT / 60, "stride", index + 1)
end

return Ghost
