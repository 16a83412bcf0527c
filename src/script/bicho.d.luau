--- # Values
--- Units are pixels, seconds and degrees. The origin is top left, y points down, angles turn clockwise from the
--- right, and a position is a centre. Vectors have `x` and `y`, and work with `+`, `-`, `*`, `/` and Luau's `vector`
--- library. An id without a prefix means the mod whose handler is running, then `base`. A colour is "#rrggbb",
--- "#rrggbbaa", or one of red, blue, green, yellow, orange, purple, pink, cyan, white and black.

--- Makes a vector.
declare function vec(x: number, y: number): vector
--- Runs a script once and returns its result. Another mod's script comes as a frozen copy.
declare function require(id: string): any

--- Plain values: a RON file's, or what a script may keep in `data`.
export type Plain = { [any]: any }
--- Text for players: a string, or a template and its arguments such as `{ "{1} wins", player.name }`. Each client
--- translates the template. An argument that is itself such a table is translated too; a string is left as it is.
export type Text = string | { any }
--- Some of the players: a list of them, or a team's name.
export type Audience = { Player } | string
--- How many bichos there are of each type.
export type Census = { [string]: number }

--- # Entities
--- Reads are never stale and writes are seen at once. A misspelt field is an error. Entities compare with `==` and
--- serve as table keys, in a repeatable order.

--- What bichos and players share. A destroyed bicho, or a player who has left, answers only `id`, `type` and `alive`.
declare extern type Entity with
	--- Unique in the match. Read-only.
	id: number
	--- A bicho's type with its prefix, or "player". Read-only.
	type: string
	--- Whether it is in the arena. Read-only.
	alive: boolean
	pos: vector
	--- In px/s. On a walking player, setting it gives a push that dies away.
	vel: vector
	--- Width and height.
	size: vector
	--- Rounded to a whole number, and at least 0, as is `max_health`.
	health: number
	max_health: number
	--- Private to each mod. Keep plain values and entities in it: it survives a reload, and a script's locals do not.
	data: Plain
	--- Replaces the type's sprite. "name#2" is one cell of a sheet.
	sprite: string?
	--- Multiplies the sprite, in place of the type's tint or the player's colour.
	tint: string?
	--- A glowing ring of this colour.
	aura: string?
	--- A line of text above it, of 100 bytes at most.
	label: string?
	--- Whether shots hit it.
	shootable: boolean
	--- Who is told of it, or with nil everyone. Others get nothing of it, its effects or what is attached to it. A
	--- player always sees their own avatar.
	seen_by: Audience?
	--- How far it lights a dark level around it, in px.
	light: number
	--- One of its sprite's `clips`, played from the start. With nil, its motion chooses.
	clip: string?
	--- What it is attached to. Read-only.
	parent: Entity?
	--- Whether it is of this type or has this tag. Every player is "player".
	function is(self, type_or_tag: string): boolean
	--- Runs the `on_damage` handlers, then takes health; at 0 it dies. `source` is the bicho that did it. Returns
	--- whether the damage was dealt. The amount is rounded to a whole number after the handlers. A negative one heals,
	--- up to `max_health`.
	function damage(self, amount: number, by: Player?, source: Bicho?): boolean
	--- Adds to its velocity. With a `delay` longer than their ping, its player sees it with no correction.
	function impulse(self, vel: vector, delay: number?): ()
	--- Reels it toward a point for `seconds`, or until `release`. With a `delay` longer than their ping, its player
	--- sees it with no correction.
	function pull(self, to: vector, speed: number, seconds: number, delay: number?): ()
	--- Ends a pull.
	function release(self): ()
	--- Fixes it to another entity until `detach`, or until that one leaves the arena.
	function attach(self, parent: Entity, offset: vector?): ()
	function detach(self): ()
	--- Draws a line from it to another entity, or with nil removes the line.
	function line_to(self, other: Entity?, color: string?, width: number?): ()
	--- The name of a zone that its centre is in.
	function zone(self): string?
end

--- Anything in the arena that is not a player.
declare extern type Bicho extends Entity with
	--- Its type's props under those of its spawn. Read-only.
	props: Plain
	--- The name that its spawn gave it. Read-only.
	name: string?
	--- Who fired or spawned it, until they leave the game.
	owner: Player?
	--- What `Seek`, `Navigate` and `Flee` heed: an entity, a point, or with nil the nearest player.
	target: (Entity | vector)?
	--- That of its `Seek`, `Navigate` or `Flee`, in px/s.
	speed: number?
	--- Turns its picture, and its mirror, in degrees.
	angle: number
	--- In degrees a second.
	spin: number
	--- Clients and bots are told that it is of this type.
	appears_as: string?
	--- Removes it, with its `death` effect unless `quietly`. Runs `on_destroy`.
	function destroy(self, quietly: boolean?): ()
	--- Changes its native motion, written as in RON: "Bounce", "Seek(speed: 120)".
	function set_motion(self, motion: string): ()
	--- Calls its script's function of this name later, with the bicho and these plain values.
	function after(self, seconds: number, name: string, ...: any): ()
	--- Cancels its timers of this name.
	function cancel(self, name: string): ()
	--- Calls its script's function of this name now, if it has one, and returns the result.
	function send(self, name: string, ...: any): any
end

--- A person or a bot. The handle, `team`, `lives`, `score` and `data` last through deaths and levels, until the mode
--- changes; going to spectate empties `data`. `spawn` gives them the mode's avatar, and resets the other fields to that.
--- One whose connection is lost stays in the match for up to 60 s, with all that they have and no key held.
declare extern type Player extends Entity with
	--- Read-only.
	name: string
	--- The same whenever this person returns to this server, under any name. Nobody else can have it, and it differs
	--- between servers. A bot's starts with "bot:". Read-only.
	key: string
	--- Whether they are the host or one of the server's admins. Read-only.
	admin: boolean
	--- The name of the colour that they chose. Read-only.
	color: string
	--- Read-only.
	bot: boolean
	--- One of the mode's `teams`.
	team: string?
	--- Rounded to a whole number.
	lives: number
	--- Rounded to a whole number.
	score: number
	--- In degrees.
	aim: number
	--- The avatar's id. Setting it resets the fields that the avatar defines.
	avatar: string
	--- The weapon's id. Setting it resets `reload` and `beam_width`.
	weapon: string?
	--- In px/s.
	speed: number
	--- In seconds.
	reload: number
	beam_width: number
	can_move: boolean
	can_fire: boolean
	--- Whether the weapon has reloaded. Read-only.
	loaded: boolean
	--- Where they point in the arena, in a mode with `pointer`. Read-only.
	pointer: vector?
	--- Whether their avatar stands on something. Read-only.
	grounded: boolean
	--- Where their hook has bitten. Read-only.
	hook: vector?
	--- Frees them of their avatar's `sight`, as for a ghost. `seen_by` still holds.
	sees_all: boolean
	--- Whether they are told of an entity, or of what happens at a point.
	function sees(self, what: Entity | vector): boolean
	--- Fires their weapon on the next tick if it is loaded, along their aim or at this many degrees.
	function fire(self, degrees: number?): ()
	--- The seconds until they can make one of their avatar's `moves` again.
	function cooldown(self, move: string): number
	--- Sends them off the server after this tick, with everyone at their machine. The host stays.
	function kick(self, reason: Text): ()
	--- Shows what a click would place under their pointer, or with nil nothing. Their own machine draws it.
	function preview(self, preview: Preview?): ()
	--- Takes over their view, or with nil gives it back to the level.
	function camera(self, camera: Camera?): ()
	--- Starts a timed run. Their own machine shows the ghost of their best on this level. A campaign's level needs no call.
	function start_run(self): ()
	--- Finishes it. Their own machine keeps it if it is their best.
	function finish_run(self): ()
	--- Puts them in the arena, at `pos` or else their start, with a loaded weapon. Runs the rules' `on_spawn`. For one
	--- who is out of the arena and has lost their connection, all that waits until they are back.
	function spawn(self, pos: vector?): ()
	--- Takes them out of the arena with their `death` effect. Runs `on_death`, then `on_kill` if another player did it.
	function kill(self, by: Player?): ()
	--- Takes them out of the arena with no effect or handler. They watch.
	function remove(self): ()
	--- Whether this action is held.
	function holding(self, action: string): boolean
	--- Shows or replaces an item of their own HUD, or with nil removes it. Only changes are sent.
	function hud(self, key: string, item: HudItem?): ()
	--- Opens or replaces their menu, or with nil closes it. While it is open, their keys work the menu.
	function menu(self, menu: Menu?): ()
	--- Plays music for them alone, or with nil returns to the level's.
	function music(self, sound: string?): ()
	--- Plays a sound for them alone.
	function sound(self, sound: string): ()
	--- Writes a line in their chat.
	function tell(self, text: Text): ()
end

--- One firing of a weapon. Every handler gets the same table, so it can carry notes in `data`.
export type Shot = {
	player: Player,
	--- The bichos in spawn order, then the other players, that it hit. Handlers may have destroyed some since.
	hits: { Entity },
	weapon: string,
	pos: vector,
	--- The projectiles that it spawned.
	projectiles: { Bicho },
	--- Whether it crossed a bicho that was destroyed too recently for the shooter to have seen that.
	late: boolean,
	data: Plain,
}

--- Someone who asks to join.
export type Visitor = {
	name: string,
	key: string,
	admin: boolean,
}

--- Damage about to be dealt. A handler may change `amount`, or return false to veto it.
export type Damage = {
	target: Entity,
	amount: number,
	by: Player?,
	source: Bicho?,
}

--- # Handlers
--- A script returns a table of handlers. A name that starts with `on_` must be one of these. Its other functions are
--- for timers, `send` and `game.emit`. A tick runs: inputs and `on_action`, motion, `on_hit` and `on_shot` for each
--- shot, `on_touch`, `on_wall`, zones, timers, bichos' `on_tick`, then the rules' `on_tick`, the goal last.

--- What a bicho's script may have.
export type BichoScript = {
	--- Runs inside `spawn`.
	on_spawn: ((self: Bicho) -> ())?,
	on_tick: ((self: Bicho) -> ())?,
	on_hit: ((self: Bicho, shot: Shot) -> ())?,
	--- Runs on every tick of overlap or solid contact with a player, or with a bicho that its `touches` lists.
	on_touch: ((self: Bicho, other: Entity) -> ())?,
	--- It met a solid tile or an edge. `normal` points away from the wall.
	on_wall: ((self: Bicho, normal: vector) -> ())?,
	on_enter: ((self: Bicho, zone: string) -> ())?,
	on_exit: ((self: Bicho, zone: string) -> ())?,
	on_damage: ((self: Bicho, damage: Damage) -> boolean?)?,
	--- It is about to be removed, and can still be read. `by` is whose damage did it.
	on_destroy: ((self: Bicho, by: Player?) -> ())?,
}

--- The `self` of a mode, a level, a goal or a mod's own script. Those run in the order mode, mods, level, goal.
declare extern type Rules with
	--- The params' defaults, under the props of the goal, the mode, the level and the server. Read-only.
	props: Plain
	--- Private to each mod, and emptied when a level starts.
	data: Plain
	--- Calls this script's function of that name later. Timers end with the level.
	function after(self, seconds: number, name: string, ...: any): ()
	--- Cancels this script's timers of that name.
	function cancel(self, name: string): ()
end
export type Mode = Rules
export type Goal = Rules
export type Level = Rules

--- One of a playlist's rounds. All but `level` are its mode's.
export type PlaylistRound = {
	level: string,
	mode: string,
	title: string,
	about: string,
	controls: string,
	picture: string?,
}

export type Playlist = {
	--- The place of the round that is being played, from 1.
	round: number,
	rounds: { PlaylistRound },
}

--- What the script of a mode, a level, a goal, a mod or a playlist may have.
export type RulesScript = {
	--- A level has begun: its bichos are in place, and nobody is in the arena until a handler calls `spawn`.
	on_start: ((self: Rules) -> ())?,
	--- Someone asks to join. Returning false, or a reason, refuses them. The host is not asked about.
	on_admit: ((self: Rules, visitor: Visitor) -> (boolean | string)?)?,
	--- A player enters the match. It runs before the first `on_start` for those present, with `starting` true.
	on_join: ((self: Rules, player: Player, starting: boolean) -> ())?,
	--- A player is about to leave, or to spectate, and is no longer in `game.players()`. After a lost connection, it
	--- runs only when the hold on their seat ends.
	on_leave: ((self: Rules, player: Player) -> ())?,
	on_spawn: ((self: Rules, player: Player) -> ())?,
	on_tick: ((self: Rules) -> ())?,
	--- Runs after `on_hit` of the bichos that it hit.
	on_shot: ((self: Rules, shot: Shot) -> ())?,
	--- One of the mode's `actions` was pressed or released.
	on_action: ((self: Rules, player: Player, action: string, down: boolean) -> ())?,
	--- One of the avatar's `moves` has started.
	on_move: ((self: Rules, player: Player, move: string) -> ())?,
	--- A player pressed fire in a mode with `pointer`, in the arena or not.
	on_click: ((self: Rules, player: Player, pos: vector) -> ())?,
	--- A player pressed an enabled button of their HUD.
	on_button: ((self: Rules, player: Player, button: string) -> ())?,
	--- A player or a spectator wrote a line; `to_team` if it began with `/t`. Returning false drops it, and a string
	--- replaces it for the later handlers too. A second result says who reads it, beside its writer.
	on_chat: ((self: Rules, player: Player, text: string, to_team: boolean) -> ((boolean | string)?, Audience?))?,
	--- A pause has run out of time.
	on_resume: ((self: Rules) -> ())?,
	--- Runs for damage to players and to bichos.
	on_damage: ((self: Rules, damage: Damage) -> boolean?)?,
	on_death: ((self: Rules, victim: Player, killer: Player?) -> ())?,
	on_kill: ((self: Rules, killer: Player, victim: Player) -> ())?,
	--- A bicho is about to be removed.
	on_destroy: ((self: Rules, bicho: Bicho, by: Player?) -> ())?,
	--- A player met a wall, on each tick that they press against it.
	on_wall: ((self: Rules, player: Player, normal: vector) -> ())?,
	on_enter: ((self: Rules, player: Player, zone: string) -> ())?,
	on_exit: ((self: Rules, player: Player, zone: string) -> ())?,
	--- A player chose an enabled item of their menu, or closed it (nil). The menu is closed by then.
	on_choice: ((self: Rules, player: Player, menu: string, item: string?) -> ())?,
	--- The outcome is decided. `winner` is a player, a team or nil. The next level starts after the results.
	on_end: ((self: Rules, outcome: string, winner: (Player | string)?) -> ())?,
	--- Chat commands: `/heal some text` calls `commands.heal`. `check` warns of a name that a built-in command has.
	commands: { [string]: (self: Rules, player: Player, text: string) -> () }?,
	--- A goal's pure opinion of a shot that hits `hit` out of `all`: 1 or more wins, above 0 helps, the rest is no use.
	--- Bots, the editor's timeline and `check --solve` ask it.
	rate_shot: ((props: Plain, hit: Census, all: Census) -> number)?,
}

--- # HUD and menus

--- Items at one place stack in the order of their keys. The HUD is cleared when a level starts. One item holds 64
--- others at most, 4 deep.
export type HudItem = {
	--- "top_left", "top", "top_right", "center", "bottom_left", "bottom" (the default) or "bottom_right".
	at: string?,
	text: Text?,
	--- A second, smaller line.
	detail: Text?,
	--- Moves it from its place by up to 2,000 points, and out of the stack there. The window is at least 1024 by 768.
	offset: vector?,
	--- Other items, side by side or one under another. They come after its own text.
	row: { HudItem }?,
	column: { HudItem }?,
	--- Makes it a button, and names it for `on_button`. On a gamepad the bumpers choose one, and the left trigger
	--- presses it.
	button: string?,
	--- A key that presses it, named as for a mode's actions.
	key: string?,
	--- Pressing the button puts this on the player's clipboard, and shows them what that was.
	copy: Text?,
	disabled: boolean?,
	--- Draws it lit.
	selected: boolean?,
	--- Lays it out as a card, with a large icon over the text.
	card: boolean?,
	--- A map of the level this many points wide, from 32 to 512, with what the player knows of.
	minimap: number?,
	--- "small", "normal" or "large".
	size: string?,
	color: string?,
	--- A sprite, drawn `count` times before the text, 20 at most.
	icon: string?,
	count: number?,
	--- A bar filled from 0 to 1.
	bar: number?,
	--- Shows the time left until this `game.tick`, after the text.
	countdown: number?,
	--- Shows the time since this `game.tick`, to a hundredth of a second, after the text.
	timer: number?,
	--- Draws a panel behind it.
	boxed: boolean?,
	--- Not drawn: a number for bots to read.
	value: number?,
}

--- It is drawn red where it would overlap a solid tile.
export type Preview = {
	sprite: string?,
	--- Its side, in px. The default is a tile's, or 32.
	size: number?,
	--- Keeps it to the centres of a grid of this many px.
	snap: number?,
	--- Draws a circle of this radius around it.
	range: number?,
}

export type Camera = {
	--- From 0.25 to 4. At 1 the view is 768 px high.
	zoom: number?,
	--- What it follows. The default is their avatar.
	target: (Entity | vector)?,
}

export type MenuItem = {
	id: string,
	label: Text,
	--- A second, smaller line.
	detail: Text?,
	icon: string?,
	disabled: boolean?,
}

--- A translucent list that scrolls, of 256 items at most.
export type Menu = {
	id: string,
	title: Text,
	text: Text?,
	items: { MenuItem },
	--- Whether Esc closes it.
	closable: boolean?,
}

--- # The game

--- Fields for `game.spawn`.
export type SpawnFields = {
	pos: vector?,
	vel: vector?,
	name: string?,
	owner: Player?,
	props: Plain?,
}

--- In UTC.
export type Date = {
	year: number,
	month: number,
	day: number,
	--- Such as "2027-01-31".
	text: string,
	--- Seconds since 1970.
	time: number,
}

export type Zone = {
	name: string,
	pos: vector,
	size: vector,
}

export type Start = {
	pos: vector,
	team: string?,
	--- Zero for a start that is a point.
	area: vector,
}

--- What `game.openings` looks for. It heeds 64 bichos at most and costs milliseconds, so ask seldom.
export type OpeningQuery = {
	--- The default is every shootable bicho.
	bichos: { Bicho }?,
	--- Rates a set of hits. The default is the goal's `rate_shot`.
	rate: ((hit: Census, all: Census) -> number)?,
	--- The lowest rating that counts. The default is 1.
	at_least: number?,
	--- The span to search, in seconds from now. The default is 0 to 20.
	from: number?,
	to: number?,
	--- How long a shot from one spot must stay good. The default is 0.25 s.
	open: number?,
	--- Keeps to spots that this player can reach in time, and uses their size and beam.
	by: Player?,
	--- The most to return. The default is 16.
	limit: number?,
}

--- A chance for a cross shot.
export type Opening = {
	pos: vector,
	--- A shot from `pos` on any `game.tick` from `first` to `last` hits exactly `hits`.
	first: number,
	last: number,
	hits: { Bicho },
	rating: number,
}

declare game: {
	--- What `game.random` was seeded with. A match that opens with a level tagged "daily" has the date, such as 20270131.
	seed: number,
	--- The playlist that is being played, if any. Brains do not have it.
	playlist: Playlist?,
	--- Ticks since the level started, at 60 a second.
	tick: number,
	--- The arena's width and height.
	size: vector,
	--- The ids of the level, the mode and the goal.
	level: string,
	mode: string,
	goal: string?,
	--- The rules' props.
	props: Plain,
	--- A tile's side, or 0 with no tile map.
	tile_size: number,
	--- Private to each mod. It lasts until the mode changes.
	data: Plain,

	--- Adds a bicho. It moves and can be hit from the next tick.
	spawn: (type: string, fields: SpawnFields?) -> Bicho,
	--- A fresh array, in spawn order.
	bichos: (type_or_tag: string?) -> { Bicho },
	--- The length of that array, without making it.
	count: (type_or_tag: string?) -> number,
	--- How many of the level's delayed bichos are still to come.
	pending: (type_or_tag: string?) -> number,
	--- A fresh array, in join order, without spectators.
	players: () -> { Player },
	--- The first bicho whose spawn has this name.
	find: (name: string) -> Bicho?,
	--- Whether a type of bicho is this type or has this tag.
	is: (type: string, type_or_tag: string) -> boolean,
	--- The bichos and players whose bodies come within `radius` of a point, nearest first.
	near: (pos: vector, radius: number, type_or_tag: string?) -> { Entity },
	--- The nearest entity of a kind, other than `except`.
	nearest: (pos: vector, type_or_tag: string, except: Entity?) -> Entity?,
	--- Follows a line to the first wall, or to the first entity of a kind that does not hold `from`. Returns where it
	--- stopped, whether anything stopped it, and that entity.
	raycast: (from: vector, to: vector, type_or_tag: string?) -> (vector, boolean, Entity?),
	--- Whether a square of this size is inside the arena and clear of solid tiles.
	is_free: (pos: vector, size: number) -> boolean,
	--- The corners of a shortest walk over open tiles for a body of this size, or nil if there is none. The search
	--- counts against the handler's budget.
	path: (from: vector, to: vector, size: number?) -> { vector }?,
	--- The length of the way that `Navigate` takes, and the next point on it, or nil if there is none. After the
	--- first, each question about one `to` costs almost nothing until a tile changes.
	route: (from: vector, to: vector) -> (number?, vector?),
	--- The acceleration at a point, in px/s².
	gravity: (pos: vector) -> vector,
	--- Where native motion will have taken an entity, up to 60 s from now.
	forecast: (entity: Entity, seconds: number) -> vector,
	--- Flies an imagined bicho until it meets a wall or the time is up. Returns its place at every fourth tick and at
	--- the end.
	trajectory: (type: string, pos: vector, vel: vector, seconds: number) -> { vector },
	--- What this player's beam, ray or arc would hit if fired on the next tick, or from `pos` after `seconds`.
	would_hit: (player: Player, pos: vector?, seconds: number?) -> { Entity },
	--- When and where a cross shot is worth firing: best first, then soonest.
	openings: (query: OpeningQuery?) -> { Opening },
	--- The goal's rating of a shot that hits these bichos, or nil if it has no `rate_shot`.
	rate_shot: (hits: { Entity }) -> number?,

	--- The id of the tile at a point.
	tile: (pos: vector) -> string?,
	--- Sets, or with nil clears, the tiles whose centres are in a disc (a number is its radius) or a rectangle (a
	--- vector is its size); with no `area`, the one at `pos`. With `only`, just tiles of that type or tag change;
	--- "empty" names the squares with no tile.
	set_tiles: (pos: vector, tile: string?, area: (number | vector)?, only: string?) -> (),
	zones: () -> { Zone },
	starts: () -> { Start },
	--- Puts the level's bichos and tiles back as they began, and removes all other bichos, with no `on_destroy`.
	reset: () -> (),

	--- "running", "won", "lost" or "draw".
	outcome: () -> string,
	--- Ends the level as won by a player, a team or, with nil, everyone. The first outcome stands.
	win: (winner: (Player | string)?) -> (),
	lose: () -> (),
	draw: () -> (),
	--- Begins the level again after this tick, as the next level would begin: `game.data` and players' `data` stay.
	restart: () -> (),
	--- Slow motion, from 0.25 to 1, until the level ends: ticks are as ever, but come more slowly. It does nothing in a
	--- game that others can join.
	pace: (share: number) -> (),
	--- A win on this attempt earns no medal and no best time.
	forfeit_medal: () -> (),
	--- Stops motion, weapons, timers, `on_tick` and `game.tick` from the next tick, until `game.resume` or for this
	--- many seconds; the default is 60. Buttons, menus, actions and chat go on.
	pause: (seconds: number?) -> (),
	resume: () -> (),
	paused: () -> boolean,
	--- Chooses the level after this one, unless the host has fixed a list.
	next_level: (level: string) -> (),
	--- In a playlist, chooses the round after this one by its place from 1, or with nil finishes the playlist. With
	--- `at_once` that happens after this tick, and no results are shown.
	next_round: (round: number?, at_once: boolean?) -> (),
	--- Calls the function of this name in the mode, the mods' own scripts, the level and the goal, with `self` first.
	--- Returns the last result that is not nil.
	emit: (name: string, ...any) -> any,

	--- As `math.random`, which is the same function: from 0 up to 1, or a whole number from 1 to `m` or `m` to `n`.
	random: (m: number?, n: number?) -> number,
	--- A vector of length 1.
	random_heading: () -> vector,
	--- A place where a square of this size is clear of walls.
	random_place: (size: number?) -> vector,
	--- The vector of length 1 at an angle.
	heading: (degrees: number) -> vector,
	--- The angle of a vector, from 0 up to 360.
	angle: (direction: vector) -> number,

	--- Shows or replaces an item of everyone's HUD, or with nil removes it. Only changes are sent.
	hud: (key: string, item: HudItem?) -> (),
	--- Writes a line in everyone's chat.
	say: (text: Text) -> (),
	--- Adds a line to the kill feed.
	feed: (killer: Player?, victim: Player) -> (),
	--- Adds a column to the scoreboard until the level ends, or replaces the one of this title. There can be 4, with up to
	--- 12 characters in a cell.
	column: (title: Text, cells: { [Player]: string }) -> (),
	--- Gives an award, which is shown with the results. There can be 6.
	award: (title: Text, player: Player) -> (),
	--- Marks this moment on a replay's timeline. If the round ends within 6 s, it is shown again with the results in
	--- place of the last shot, following `player`.
	mark: (text: Text, player: Player?) -> (),
	--- Plays an effect at a point, or on an entity and in its colour.
	effect: (effect: string, at: Entity | vector, color: string?) -> (),
	--- Floats a short text up from a point.
	popup: (text: Text, pos: vector, color: string?) -> (),
	--- Plays a sound for everyone, panned if it has a place.
	sound: (sound: string, pos: vector?) -> (),
	--- Changes everyone's music, or with nil returns to the level's.
	music: (sound: string?) -> (),

	--- The frozen value of `content/data/NAME.ron` or `.json`. Structs and maps are tables; lists and tuples are arrays.
	read: (id: string) -> any,
	--- The ids of the data files, of every mod, whose names start with this text.
	data_files: (prefix: string?) -> { string },
	--- Keeps a plain value between runs, or with nil forgets it. Each mod has 64 MB, and a value 1 MB. `sim` and
	--- `test` start empty.
	save: (key: string, value: any) -> (),
	--- What was last saved under this key, or nil. It is an error if the storage cannot be read.
	load: (key: string) -> any,
	--- All that this mod has saved under keys that start with this text, by key. It is an error past 10,000 of them.
	saved: (prefix: string?) -> { [string]: any },
	--- The server's date. In `sim` it is 2027-01-01, and in tests too unless `t:start` says.
	date: () -> Date,
}

--- # Bots
--- A brain is the script that a mode names as `brain`. It runs apart from the rules, on the server or in `bicho bots`,
--- and knows what a client is told: it sees a bicho's apparent type, and no `props`, `data`, `name` or `target`. What
--- its player cannot see is not in the arena for it.
--- Whatever would change the game is an error there, as are `game.starts`, `game.seed`, `game.data` and `game.load`.

--- One computer player. Its inputs stay as they are set, until changed.
export type Bot = {
	player: Player,
	--- Its memory, emptied when a level starts.
	data: Plain,
	--- How well it is to play: "easy", "normal", "hard" or "expert". `require("base:skill")` has figures for each.
	skill: string,
	--- The stick: each axis from -1 to 1. A whole -1, 0 or 1 costs the least traffic.
	move: vector,
	--- In degrees, for `Point` and `Strafe` controls and an avatar that `aims`.
	aim: number,
	--- For a mode with `pointer`. Pressing "fire" clicks there.
	pointer: vector | false,
	--- Presses a button of its HUD.
	button: (self: Bot, button: string) -> (),
	--- Presses an action on the next tick.
	press: (self: Bot, action: string) -> (),
	--- Holds an action down or lets it go.
	hold: (self: Bot, action: string, down: boolean) -> (),
	--- An item of its HUD. Texts read back as their templates.
	hud: (self: Bot, key: string) -> HudItem?,
	--- Its open menu.
	menu: (self: Bot) -> Menu?,
	--- Picks an item of that menu, or with nil closes it.
	choose: (self: Bot, item: string?) -> (),
}

--- What a brain may have.
export type BrainScript = {
	--- Runs on every tick, alive or not.
	on_think: ((bot: Bot) -> ())?,
	--- It saw an effect that a script played.
	on_effect: ((bot: Bot, effect: string, pos: vector, entity: Entity?) -> ())?,
}

--- # Tests
--- Files in `tests/` have all of `game`, as their own mod. A handler that fails, fails the test.

--- Options for `t:start`.
export type StartOptions = {
	--- Idle players, with no team's colour. The default is 1.
	players: number?,
	--- The colours that they chose, in order.
	colors: { string }?,
	bots: number?,
	seed: number?,
	mode: string?,
	--- In place of a level.
	playlist: string?,
	--- Of all the bots, or of each.
	skill: (string | { string })?,
	--- For `game.date`, in seconds since 1970.
	date: number?,
	--- Laid over the rules' props.
	props: Plain?,
}

export type Test = {
	--- Starts a new match. It skips no countdown.
	start: (self: Test, level: string?, options: StartOptions?) -> (),
	--- Runs this many ticks; the default is 1.
	step: (self: Test, ticks: number?) -> (),
	--- A fresh press on the next tick.
	press: (self: Test, player: Player, action: string) -> (),
	hold: (self: Test, player: Player, action: string) -> (),
	release: (self: Test, player: Player, action: string) -> (),
	--- Turns a player's mouse, for `Point` and `Strafe` controls and an avatar that `aims`.
	aim: (self: Test, player: Player, degrees: number) -> (),
	--- Moves a player's pointer. Pressing "fire" then clicks there.
	point: (self: Test, player: Player, pos: vector) -> (),
	--- Presses a button of a player's HUD, and returns whether they had it, enabled.
	button: (self: Test, player: Player, button: string) -> boolean,
	--- What a player's pointer would place, and what has their view.
	preview: (self: Test, player: Player) -> Preview?,
	camera: (self: Test, player: Player) -> Camera?,
	--- Makes a player see others this late, as on a slow link.
	lag: (self: Test, player: Player, seconds: number) -> (),
	--- Gives nil and the reason if `on_admit` refuses. Someone who returns has the same `key`.
	join: (self: Test, color: string?, visitor: { name: string?, key: string?, admin: boolean? }?) -> (Player, string?),
	leave: (self: Test, player: Player) -> (),
	--- Has them watch, or with `false` play again.
	spectate: (self: Test, player: Player, watching: boolean?) -> (),
	--- Types a line of chat, which goes through `on_chat`.
	chat: (self: Test, player: Player, line: string) -> (),
	--- Picks an item of a player's menu, or with nil closes it.
	choose: (self: Test, player: Player, item: string?) -> (),
	--- What a player sees, with texts filled in.
	hud: (self: Test, player: Player, key: string) -> HudItem?,
	menu: (self: Test, player: Player) -> Menu?,
	--- The id of the music that a player hears.
	music: (self: Test, player: Player) -> string?,
	--- The ids of the effects and sounds, and the chat lines and pop-ups, since the start or the last call. With a
	--- player, only those that reached them since the last call for them.
	seen: (self: Test, player: Player?) -> { string },
	--- The winner of the level: a player, a team or nil.
	winner: (self: Test) -> (Player | string)?,
}

--- Declares a test.
declare function test(name: string, body: (t: Test) -> ()): ()
