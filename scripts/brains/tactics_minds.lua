--!strict
-- What a cooperative bot knows of bichos with minds. coop_tactics.lua describes the hooks.
local Tactics = {}

-- In px: the side of each box that stands for a stretch of a marked line, and how many lie each way from the bot.
local LANE, STRETCHES = 26, 3
-- In px: how far from a marked line it stops minding it, and the room that it gives a boss.
local LANE_SIGHT, BOSS_ROOM = 130, 170

-- A mark's arrow shows the line that the blow will take, and stepping along that line is no escape.
function Tactics.dangers(bot: Bot): { any }
	local boxes, pos = {}, bot.player.pos
	for _, mark in game.bichos("base:aim_mark") do
		local way = game.heading(mark.angle)
		local nearest = mark.pos + way * vector.dot(pos - mark.pos, way)
		if vector.magnitude(nearest - pos) < LANE_SIGHT then
			for stretch = -STRETCHES, STRETCHES do
				table.insert(boxes, { pos = nearest + way * stretch * 2 * LANE, size = vec(LANE, LANE) })
			end
		end
	end
	return boxes
end

local function is_about_to_leap(bicho: Bicho): boolean
	local risen = bicho:is("base:flea") and bicho.vel == vector.zero and bicho.clip ~= "rest"
	return risen or bicho:is("base:flea_tireless")
end

function Tactics.worth(_bot: Bot, bicho: Bicho, spot: vector?): number?
	if not spot then
		return nil
	elseif is_about_to_leap(bicho) then
		-- It dodges only those whom it can see.
		local _, hidden = game.raycast(spot, bicho.pos)
		return if hidden then nil else -1
	elseif bicho:is("base:overmind") and vector.magnitude(spot - bicho.pos) < BOSS_ROOM then
		return -1
	end
	return nil
end

return Tactics
