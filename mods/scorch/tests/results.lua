-- What the results show.
local Range = require("range")

test("a laser has an accuracy, until anyone fires a projectile", function(t)
	local a, b = Range.space(t)
	Range.arm(a, "laser")
	Range.fire(t, a)
	assert(game.emit("statistics").accuracy[a] == "100%")
	Range.fire(t, b)
	assert(not game.emit("statistics").accuracy)
end)
