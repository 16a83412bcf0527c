--!strict
-- Runs once, before the globals are frozen: removes what could reach outside or depends on the machine, and caps the
-- built-ins that one call could keep busy for longer than a handler's budget.
local globals: { [string]: any }, charge: (steps: number) -> () = ...

local LONGEST_TEXT = 65536
local LONGEST_SORT = 262144

for _, name in { "loadstring", "getfenv", "setfenv", "gcinfo", "collectgarbage", "newproxy", "require", "_G" } do
	globals[name] = nil
end
globals.vec = globals.vector.create

for _, name in { "find", "match", "gmatch", "gsub", "split" } do
	local search = globals.string[name]
	globals.string[name] = function(text: any, ...: any): ...any
		if type(text) == "string" and #text > LONGEST_TEXT then
			error(`string.{name} is limited to {LONGEST_TEXT} bytes of text`, 2)
		end
		return search(text, ...)
	end
end

local rep = string.rep
function globals.string.rep(text: string, count: number): string
	if count > 16 * LONGEST_TEXT or #tostring(text) * count > 16 * LONGEST_TEXT then
		error(`string.rep is limited to {16 * LONGEST_TEXT} bytes`, 2)
	end
	return rep(text, count)
end

local function ascending(a: any, b: any): boolean
	return a < b
end

local sort = table.sort
function globals.table.sort(list: { any }, before: ((any, any) -> boolean)?)
	if rawlen(list) > LONGEST_SORT then
		error(`table.sort is limited to {LONGEST_SORT} items`, 2)
	end
	charge(rawlen(list))
	-- Strings can be slow to compare, and only a function of Lua's can be interrupted.
	sort(list, before or if type(list[1]) == "string" then ascending else nil)
end

local move = table.move
function globals.table.move(from: { any }, first: number, last: number, at: number, to: { any }?): { any }
	if last - first > 16 * LONGEST_SORT then
		error(`table.move is limited to {16 * LONGEST_SORT} items`, 2)
	end
	return move(from, first, last, at, to)
end

local describe = tostring
function globals.tostring(value: any): string
	local text = describe(value)
	return if type(value) == "string" then text else (text:gsub(": 0x%x+$", ""))
end
globals.math.randomseed = nil

-- Luau's own uses the system's `atan2`, which rounds differently on each.
function globals.vector.angle(a: vector, b: vector, axis: vector?): number
	local cross = vector.cross(a, b)
	local angle = math.atan2(vector.magnitude(cross), vector.dot(a, b))
	return if axis and vector.dot(cross, axis) < 0 then -angle else angle
end

local function frozen_copy(value: any, copies: { [any]: any }): any
	if type(value) ~= "table" then
		return value
	end
	if not copies[value] then
		local copy = {}
		copies[value] = copy
		for key, item in next, value do
			copy[key] = frozen_copy(item, copies)
		end
		local meta = frozen_copy(getmetatable(value), copies)
		table.freeze(if type(meta) == "table" then setmetatable(copy, meta) :: any else copy)
	end
	return copies[value]
end

return function(value: any): any
	return frozen_copy(value, {})
end
