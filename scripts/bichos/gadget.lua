--!strict
-- A dart, a mine or a missile: it is spent on the first bicho that it meets. With `blast` it blows up that far, and
-- with `homes` it chases the nearest bicho.
local Strikes = require("base:endless_strikes")

local Gadget = {}

local RETARGET_SECONDS = 0.2

function Gadget.home(self: Bicho)
	local target = Strikes.nearest(self.pos, vector.magnitude(game.size))
	if target then
		self.target = target
		self:after(RETARGET_SECONDS, "home")
	else
		self:destroy()
	end
end

function Gadget.on_spawn(self: Bicho)
	if self.props.homes then
		self:after(0, "home")
	end
end

-- Returns whether it struck.
function Gadget.strike(self: Bicho, other: Entity): boolean
	local owner = self.owner
	if not owner or not Strikes.can_hit(other) then
		return false
	end
	local shot = Strikes.shot(owner, other.pos)
	if self.props.blast then
		Strikes.blast(shot, self.pos, self.props.blast)
	else
		Strikes.hit(shot, other :: Bicho, self.pos)
	end
	game.emit("gadget_struck", shot)
	return true
end

function Gadget.on_touch(self: Bicho, other: Entity)
	if Gadget.strike(self, other) then
		self:destroy()
	end
end

return Gadget
