--!strict
-- Each person's best run of each level, and the level's record, kept between visits. Times are in ticks.
local Records = {}

-- `splits` has the time at each gate, so its last is `time`.
export type Best = { name: string, time: number, splits: { number }, date: string }
-- `path` is for the ghost.
export type Record = { name: string, time: number, path: { number } }

local function prefix(): string
	return `best {game.level} `
end

-- Such as "0:27.35".
function Records.format(ticks: number): string
	local hundredths = ticks * 100 // 60
	return string.format("%d:%02d.%02d", hundredths // 6000, hundredths // 100 % 60, hundredths % 100)
end

function Records.best(player: Player): Best?
	return game.load(prefix() .. player.key)
end

function Records.record(): Record?
	return game.load(`record {game.level}`)
end

-- Everyone's best, fastest first, and the place in that of this player's.
function Records.ranking(player: Player): ({ Best }, number?)
	local saved: { [string]: Best } = game.saved(prefix())
	local keys: { string } = {}
	for key in saved do
		table.insert(keys, key)
	end
	table.sort(keys, function(a: string, b: string): boolean
		return if saved[a].time == saved[b].time then a < b else saved[a].time < saved[b].time
	end)
	local ranking: { Best } = {}
	for place, key in keys do
		ranking[place] = saved[key]
	end
	return ranking, table.find(keys, prefix() .. player.key)
end

-- Enters a finished run. Returns "record", "best", or nil if it beats nothing or is a bot's.
function Records.enter(player: Player, splits: { number }, path: { number }): string?
	local time, best, record = splits[#splits], Records.best(player), Records.record()
	if player.bot or (best and best.time <= time) then
		return nil
	end
	game.save(prefix() .. player.key, { name = player.name, time = time, splits = splits, date = game.date().text })
	if record and record.time <= time then
		return "best"
	end
	game.save(`record {game.level}`, { name = player.name, time = time, path = path })
	return "record"
end

return Records
