test("a jumper dies when it has no jumps left", function(t)
	t:start("my_mod:level_1")
	local player = game.players()[1]
	local jumper = game.spawn("jumper")
	for _ = 0, jumper.props.jumps do
		assert(jumper.alive)
		jumper.pos = player.pos - vec(0, 300)
		t:press(player, "fire")
		t:step(40) -- Long enough to reload.
	end
	assert(not jumper.alive)
end)
