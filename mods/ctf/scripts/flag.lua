--!strict
-- A team's flag. It is at home, attached to an enemy, or dropped. It emits `flag_captured` with the player who scored.
local Flag = {}

local CARRY_OFFSET = vec(10, -14)

local function set_state(self: Bicho, state: "home" | "carried" | "dropped")
	self.data.state, self.data.changed_tick = state, game.tick
	self.aura = if state == "dropped" then "#ffffff" else nil
	self:cancel("go_home")
end

local function take(self: Bicho, player: Player)
	set_state(self, "carried")
	self:attach(player, CARRY_OFFSET)
	game.sound("taken")
	game.say({ "{1} took the {2} flag", player.name, { self.props.team } })
end

-- Scores the flag that a player carries, if they do.
local function capture(self: Bicho, player: Player)
	for _, flag in game.bichos("flag") do
		if flag.parent == player then
			flag:send("go_home")
			game.effect("capture", self)
			local news: Text = { "{1} captured the {2} flag", player.name, { flag.props.team } }
			game.say(news)
			game.mark(news, player)
			game.emit("flag_captured", player)
		end
	end
end

function Flag.on_spawn(self: Bicho)
	self.data.home = self.pos
	set_state(self, "home")
end

function Flag.on_touch(self: Bicho, other: Entity)
	local player, state = other :: Player, self.data.state
	-- Touches are judged before any is handled, so a flag that has just gone home still reports its old place's.
	if state == "carried" or self.data.changed_tick == game.tick or not player.alive or not player.can_fire then
		return
	elseif player.team ~= self.props.team then
		take(self, player)
	elseif state == "dropped" then
		Flag.go_home(self)
	else
		capture(self, player)
	end
end

-- An attachment ends by itself when the carrier dies or leaves.
function Flag.on_tick(self: Bicho)
	if self.data.state == "carried" and not self.parent then
		set_state(self, "dropped")
		self.vel = vector.zero
		self:after(self.props.return_seconds, "go_home")
	end
end

function Flag.go_home(self: Bicho)
	set_state(self, "home")
	self:detach()
	self.pos, self.vel = self.data.home, vector.zero
	game.effect("base:appear", self)
end

return Flag
