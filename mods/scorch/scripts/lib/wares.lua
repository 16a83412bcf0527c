--!strict
-- The catalogue: every weapon and item in the data files named shop*.ron.
export type Ware = {
	id: string,
	-- Only items have one.
	action: string?,
	title: string,
	about: string,
	icon: string,
	price: number,
	count: number,
}

local Wares = {}

function Wares.all(): { Ware }
	local all: { Ware } = {}
	for _, file in game.data_files("shop") do
		for _, ware in game.read(file) :: { Ware } do
			table.insert(all, ware)
		end
	end
	return all
end

function Wares.find(id: string?): Ware?
	for _, ware in Wares.all() do
		if ware.id == id then
			return ware
		end
	end
	return nil
end

return Wares
