--!strict
-- Swaps the tiles `shut` and `open` all over the level. The switches of one type move as one.
local Masonry = require("base:masonry")

local Switch = {}

-- It ignores shots for this long after one, so that two friends do not undo each other.
local REST_SECONDS = 0.4

local function throw(self: Bicho)
	local shut, open = Masonry.find(self.props.shut), Masonry.find(self.props.open)
	for _, place in shut do
		game.set_tiles(place, self.props.open)
	end
	Masonry.build(open, self.props.shut)
	local thrown = not self.data.thrown
	for _, switch in game.bichos(self.type) do
		switch.data.thrown = thrown
		switch.sprite = if thrown then switch.props.thrown else nil
		switch.label = nil
		switch:cancel("count_down")
		game.effect("base:switch_thrown", switch)
	end
end

-- The timer: shows the seconds that are left, then throws it back.
function Switch.count_down(self: Bicho, left: number)
	if left <= 0 then
		throw(self)
		return
	end
	local shown = math.ceil(left)
	self.label = tostring(shown)
	self:after(left - shown + 1, "count_down", shown - 1)
end

function Switch.on_hit(self: Bicho)
	if game.tick < (self.data.rests_until or 0) then
		return
	end
	local timed = self.props.seconds > 0
	-- Another shot at a timed switch winds it up again.
	if not (timed and self.data.thrown) then
		throw(self)
	end
	for _, switch in game.bichos(self.type) do
		switch.data.rests_until = game.tick + REST_SECONDS * 60
		switch.label = nil
		switch:cancel("count_down")
	end
	if timed then
		Switch.count_down(self, self.props.seconds)
	end
end

return Switch
