--!strict
-- The computer player. It shops and uses its items here, and leaves the steering to a gunner or a pilot.
local Aim = require("scorch:aim")
local Gunner = require("scorch:gunner")
local Pilot = require("scorch:pilot")
local Skill = require("base:skill")

local THINK_TICKS = 20

local Brain = {}

-- Buys at random until the money is gone. It has no use for dirt.
local function shop(bot: Bot, menu: Menu)
	local affordable = {}
	for _, item in menu.items do
		if not item.disabled and item.id ~= "done" and item.id ~= "scorch:dirt" then
			table.insert(affordable, item.id)
		end
	end
	bot:choose(if #affordable > 0 then affordable[math.random(#affordable)] else "done")
end

local function is_under_fire(me: Player): boolean
	for _, shot in game.near(me.pos, 170, "shot") do
		if vector.dot(shot.vel - me.vel, me.pos - shot.pos) > 0 then
			return true
		end
	end
	return false
end

local function use_items(bot: Bot)
	local me = bot.player
	local threatened = not me.aura and is_under_fire(me)
	if me.health <= 40 and bot:hud("stock_repair") then
		bot:press("repair")
	elseif threatened and bot:hud("stock_repulsor") then
		bot:press("repulsor")
	elseif threatened and me.health <= 60 and bot:hud("stock_shield") then
		bot:press("shield")
	elseif threatened and me.health <= 30 and bot:hud("stock_warp") then
		bot:press("warp")
	end
end

-- Whether the weapon in hand is a poor choice against this rival. Shells give way to anything else now and then.
local function wants_change(me: Player, rival: Entity, distance: number): boolean
	if me.weapon == "scorch:nuke" then
		return distance < 220
	elseif me.weapon == "scorch:laser" then
		local _, blocked = game.raycast(me.pos, rival.pos)
		return blocked or distance > 780 or (me.avatar == "scorch:tank" and rival.pos.y > me.pos.y + 12)
	end
	return math.random() < (if me.weapon == "scorch:shell" then 0.2 else 0.04)
end

function Brain.on_think(bot: Bot)
	local me = bot.player
	local thinking = (game.tick + me.id * 7) % Skill.delay(bot, THINK_TICKS) == 0
	if not me.alive then
		bot.data.plan = nil
		local menu = thinking and bot:menu()
		if menu then
			shop(bot, menu)
		end
		return
	end
	if thinking and me.can_fire then
		use_items(bot)
		local rival, distance = Aim.nearest_rival(me.pos, me)
		if rival and not me.loaded and wants_change(me, rival, distance) then
			bot:press("next")
		end
	end
	local driver = if me.avatar == "scorch:tank" then Gunner else Pilot
	driver.steer(bot)
end

return Brain
