--!strict
-- What the party knows of each game: how a short round of it is won, and how to rank those who did not win.
local Games = {}

-- What the party saw a player do in this round. `passing` numbers their last gate among all that anyone has passed.
export type Notes = { joined: number, last_death: number, gates: number, passing: number }

local AIMS: { [string]: string } = {
	["base:ffa"] = "The most kills win.",
	["base:team"] = "The last team standing wins.",
	["ball:ball"] = "The team with the most goals wins.",
	["ctf:ctf"] = "The team with the most captures wins.",
	["hide:hide"] = "The hiders win together, or the seekers do.",
	["maze:maze"] = "The most kills win.",
	["race:race"] = "The first to finish wins.",
	["robots:robots"] = "The most experience wins.",
	["scorch:scorch"] = "The last one left wins.",
	["swords:swords"] = "The most kills win.",
	["towers:towers"] = "Whoever destroys the most creeps wins.",
}

-- For games whose `score` does not tell who did better.
local MERITS: { [string]: (Player, Notes) -> { number } } = {
	["race:race"] = function(_, notes)
		return { notes.gates, -notes.passing }
	end,
	["scorch:scorch"] = function(player, notes)
		return { player.lives, if player.lives > 0 then 0 else notes.last_death, player.score }
	end,
}

function Games.aim(mode: string): string?
	return AIMS[mode]
end

-- How well a player without a team has done in the game that is on.
function Games.merit(player: Player, notes: Notes): { number }
	local own = MERITS[game.mode]
	return if own then own(player, notes) else { player.score }
end

return Games
