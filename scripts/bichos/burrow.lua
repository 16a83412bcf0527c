--!strict
-- Lets out the next type of its `brood` each time that nothing but burrows is left, and closes after the last.
-- An empty text sits a round out. What comes out flies at `speed`, and has the props `traits`.
local Mind = require("base:mind")

local Burrow = { on_destroy = Mind.on_destroy }

local WARNING_SECONDS = 1.2
-- In degrees: how far from a diagonal a heading may stray.
local STRAY = 25

function Burrow.on_spawn(self: Bicho)
	self.data.round = 0
end

function Burrow.on_tick(self: Bicho)
	if self.data.stirring or game.count("bicho") > game.count("base:burrow") then
		return
	end
	self.data.stirring = true
	self.data.round += 1
	if self.props.brood[self.data.round] ~= "" then
		Mind.own(self, "base:hatch_mark", self.pos)
	end
	self:after(WARNING_SECONDS, "hatch")
end

function Burrow.hatch(self: Bicho)
	local props = self.props
	local type = props.brood[self.data.round]
	self.data.stirring = false
	Mind.shed(self)
	if type and type ~= "" then
		local vel = game.heading(45 + 90 * game.random(4) + game.random(-STRAY, STRAY)) * props.speed
		game.effect("base:appear", game.spawn(type, { pos = self.pos, vel = vel, props = props.traits }))
	end
	if self.data.round >= #props.brood then
		self:destroy(true)
	end
end

return Burrow
