--!strict
-- A flag stands at each gate, and is lit only on the screens of those who have passed it.
local Course = require("race:course")

local Flags = {}

local function plant(kind: string, gate: Zone): Bicho
	local flag = game.spawn(kind, { pos = gate.pos })
	flag.pos = Course.stand(gate, flag.size.y)
	return flag
end

function Flags.plant(mode: Mode)
	mode.data.flags = {}
	for number, gate in mode.data.gates do
		plant("race:flag", gate)
		local lit = plant("race:lit_flag", gate)
		lit.clip, lit.seen_by = "lit", {}
		mode.data.flags[number] = lit
	end
end

function Flags.light(mode: Mode)
	for number, flag in mode.data.flags do
		local passed: { Player } = {}
		for _, player in game.players() do
			if player.data.run and #player.data.run.splits >= number then
				table.insert(passed, player)
			end
		end
		flag.seen_by = passed
	end
end

return Flags
