--!strict
-- Says what a programme, the data file that the prop `programme` names, has in store for each wave.
local Programme = {}

-- A guest has a first `wave` and a `tip`. A boss may have `music`, and `health` in place of its type's.
export type Act = { bicho: string, props: Plain?, wave: number?, tip: string?, music: string?, health: number? }
export type Programme = {
	guests: { Act },
	boss_every: number,
	bosses: { Act },
	arenas: { string },
	overtime_seconds: number,
	late_wave: number,
}

local WAVES_IN_AN_ARENA = 2
-- A wave has one more guest for each so many waves before it, and a newcomer comes at least this many strong.
local WAVES_PER_GUEST, DEBUTANTS = 3, 2
local KINDS_OF_GUEST = 3

function Programme.boss(programme: Programme, wave: number): Act?
	if wave % programme.boss_every ~= 0 or #programme.bosses == 0 then
		return nil
	end
	return programme.bosses[(wave // programme.boss_every - 1) % #programme.bosses + 1]
end

-- The id of a wave's arena, or nil for the open.
function Programme.arena(programme: Programme, wave: number): string?
	local turn = (wave - wave // programme.boss_every - 1) // WAVES_IN_AN_ARENA
	if turn == 0 or #programme.arenas == 0 or Programme.boss(programme, wave) then
		return nil
	end
	return programme.arenas[(turn - 1) % #programme.arenas + 1]
end

function Programme.newcomer(programme: Programme, wave: number): Act?
	for _, guest in programme.guests do
		if guest.wave == wave then
			return guest
		end
	end
	return nil
end

-- One entry for each bicho. A wave keeps to a few kinds, so that it has a character.
function Programme.guests(programme: Programme, wave: number): { Act }
	local known: { Act }, kinds: { Act }, guests: { Act } = {}, {}, {}
	for _, guest in programme.guests do
		if (guest.wave or 0) < wave then
			table.insert(known, guest)
		end
	end
	while #known > 0 and #kinds < KINDS_OF_GUEST do
		table.insert(kinds, table.remove(known, game.random(#known)) :: Act)
	end
	local newcomer = Programme.newcomer(programme, wave)
	if newcomer then
		guests = table.create(DEBUTANTS, newcomer)
	end
	for index = #guests + 1, if #kinds > 0 then wave // WAVES_PER_GUEST else 0 do
		guests[index] = kinds[index % #kinds + 1]
	end
	return guests
end

return Programme
