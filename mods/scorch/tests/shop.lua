local Range = require("scorch:range")
local Wares = require("scorch:wares")

local function shopper(t, money, bots)
	t:start("scorch:level_1", { players = 2, bots = bots, props = { start_money = money } })
	return table.unpack(game.players())
end

test("kills earn money and a point", function(t)
	local a, b = Range.space(t)
	b.health = 10
	Range.fire(t, a)
	Range.settle(t)
	assert(not b.alive and a.data.money == 200 and a.score == 1 and b.data.money == 0)
	assert(t:hud(a, "money").text == "$200")
end)

test("killing oneself earns nothing", function(t)
	local a = Range.space(t)
	a.health = 1
	game.spawn("scorch:shell", { pos = a.pos, owner = a }):send("detonate")
	assert(not a.alive and a.data.money == 0 and a.score == 0)
end)

test("the shop opens between rounds, after everyone is paid", function(t)
	local a, b = Range.earth(t)
	assert(t:menu(a) == nil)
	Range.win(t, a)
	assert(t:menu(a).text == "You have $600." and t:menu(b).text == "You have $400.")
	assert(t:music(a) == "scorch:music_shop" and not a.alive)
end)

test("the shop sells eight weapons and four special items", function(t)
	local a = shopper(t, 5000)
	local weapons, items = 0, 0
	for index, ware in Wares.all() do
		local money, owned = a.data.money, a.data.stock[ware.id] or 0
		assert(t:menu(a).items[index + 1].id == ware.id)
		t:choose(a, ware.id)
		t:step()
		assert(a.data.money == money - ware.price and a.data.stock[ware.id] == owned + ware.count)
		weapons += if ware.action then 0 else 1
		items += if ware.action then 1 else 0
	end
	assert(weapons == 8 and items == 4)
end)

test("what a player cannot afford is disabled, and the shop closes when that is everything", function(t)
	local a = shopper(t, 250)
	for index, ware in Wares.all() do
		assert((t:menu(a).items[index + 1].disabled or false) == (ware.price > 250))
	end
	t:choose(a, "scorch:bouncer")
	t:step()
	assert(t:menu(a) == nil and a.alive and a.data.money == 50)
end)

test("the battle waits for everyone to leave the shop", function(t)
	local a, b = shopper(t, 500)
	t:choose(a, "done")
	t:step(300)
	assert(a.alive and not a.can_fire and t:music(a) == "scorch:music_earth")
	t:choose(b, nil)
	t:step(183)
	assert(a.can_fire and b.can_fire and b.data.money == 500)
end)

test("the shop closes by itself after 25 s", function(t)
	local a = shopper(t, 500)
	t:step(25 * 60 - 1)
	assert(t:menu(a))
	t:step()
	assert(t:menu(a) == nil and a.alive)
end)

test("a shopper who leaves holds nobody up", function(t)
	local a, b = shopper(t, 500)
	t:choose(a, "done")
	t:leave(b)
	t:step(183)
	assert(a.can_fire)
end)

test("a crate holds a pack from the shop", function(t)
	local a = Range.earth(t, 2, { crate_seconds = 1 })
	t:step(240)
	local crate = game.bichos("scorch:crate")[1]
	Range.close(crate.pos.y, Range.GROUND - 12, 2)
	a.data.stock = {}
	a.pos = crate.pos - vec(0, 4)
	t:step()
	local id, count = next(a.data.stock)
	assert(not crate.alive and count == Wares.find(id).count)
end)
