--!strict
-- Celebrates a shot that kills several bichos: a bigger burst and, for someone playing alone, a beat of stillness.
local Flourish = {}

-- From this many kills, the burst is the largest and the beat is twice as long.
local GRAND = 4

local function kills(shot: Shot): number
	local count = 0
	for _, hit in shot.hits do
		if hit.type ~= "player" and not hit.alive and not game.is(hit.type, "device") then
			count += 1
		end
	end
	return count
end

function Flourish.celebrate(shot: Shot, beat_seconds: number)
	local count = kills(shot)
	if count < 2 then
		return
	end
	game.effect(if count >= GRAND then "base:grand_burst" else "base:multi_burst", shot.pos)
	if beat_seconds > 0 and #game.players() == 1 and not shot.player.bot and not game.paused() then
		game.pause(if count >= GRAND then 2 * beat_seconds else beat_seconds)
	end
end

return Flourish
