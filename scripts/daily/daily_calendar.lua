--!strict
-- Reads a seed such as 20270102 as a date.
local Calendar = {}

export type Day = {
	-- From 1 for Monday to 7 for Sunday.
	weekday: number,
	-- "2027-01-02", or "#5" for a seed that is no date.
	name: string,
	-- Days since 1970, if the seed is a date.
	number: number?,
}

local MONTH_DAYS = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 }
local FIRST_YEAR, LAST_YEAR = 1970, 9999
local DAY_SECONDS = 86400

local function leap_years_before(year: number): number
	return (year - 1) // 4 - (year - 1) // 100 + (year - 1) // 400
end

local function month_days(year: number, month: number): number
	local leap_day = leap_years_before(year + 1) - leap_years_before(year)
	return MONTH_DAYS[month] + if month == 2 then leap_day else 0
end

function Calendar.day(seed: number): Day
	local year, month, day = seed // 10000, seed // 100 % 100, seed % 100
	if year < FIRST_YEAR or year > LAST_YEAR or not MONTH_DAYS[month] or day < 1 or day > month_days(year, month) then
		return { weekday = math.fmod(seed, 7) + 1, name = string.format("#%.0f", seed) }
	end
	local number = 365 * (year - FIRST_YEAR) + leap_years_before(year) - leap_years_before(FIRST_YEAR) + day - 1
	for earlier = 1, month - 1 do
		number += month_days(year, earlier)
	end
	-- 1970 began on a Thursday.
	return { weekday = (number + 3) % 7 + 1, name = string.format("%d-%02d-%02d", year, month, day), number = number }
end

-- Whether it is today somewhere: `game.date` is in UTC, and a player's own date can be a day off.
function Calendar.is_today(day: Day): boolean
	return day.number ~= nil and math.abs(day.number - game.date().time // DAY_SECONDS) <= 1
end

return Calendar
