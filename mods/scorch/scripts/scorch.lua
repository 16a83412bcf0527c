--!strict
-- The mode. A round is the shop, a countdown and the battle; the goal says when the battle is over.
local Arsenal = require("scorch:arsenal")
local Craft = require("scorch:craft")
local Match = require("scorch:match")
local Shop = require("scorch:shop")

local COUNTDOWN_SECONDS = 3
local RESPAWN_SECONDS = 2.5
local RESPAWN_SHIELD_SECONDS = 2

local Scorch = {}

local function deploy(mode: Mode, player: Player)
	Craft.spawn(player)
	Arsenal.select(player, player.data.weapon)
	player.can_fire = mode.data.phase == "battle"
	if player.can_fire then
		Craft.shield(player, RESPAWN_SHIELD_SECONDS)
	end
end

local function enter(mode: Mode, player: Player, lives: number)
	player.data.returns_at = nil
	player.lives = lives
	if lives == 0 then
		player:tell("You will be back in the next round.")
	elseif mode.data.phase == "shop" and Shop.can_serve(player) then
		Arsenal.show(player)
		Shop.open(player)
	else
		deploy(mode, player)
	end
end

-- A latecomer starts level with the weakest survivor, and nobody gains lives by leaving and coming back.
local function late_lives(mode: Mode, player: Player): number
	local lives = mode.data.left_with[player.name] or mode.props.lives
	for _, other in game.players() do
		if other ~= player and other.lives > 0 then
			lives = math.min(lives, other.lives)
		end
	end
	return lives
end

function Scorch.on_start(mode: Mode)
	game.emit("build")
	Match.begin_round()
	mode.data.phase = "shop"
	mode.data.left_with = {}
	for _, player in game.players() do
		enter(mode, player, mode.props.lives)
	end
	if Shop.is_busy() then
		local closes = game.tick + mode.props.shop_seconds * 60
		game.hud("phase", { at = "top", text = "The shop closes in", countdown = closes, boxed = true })
		mode:after(mode.props.shop_seconds, "count_down")
	end
end

function Scorch.on_join(mode: Mode, player: Player, starting: boolean)
	Match.join(player)
	if not starting then
		enter(mode, player, late_lives(mode, player))
	end
end

function Scorch.on_leave(mode: Mode, player: Player)
	mode.data.left_with[player.name] = player.lives
	Match.leave(player)
	Shop.close(player)
	for _, shot in game.bichos("shot") do
		if shot.owner == player then
			shot.owner = nil
		end
	end
end

function Scorch.on_choice(mode: Mode, player: Player, menu: string, item: string?)
	if menu == Shop.MENU and not Shop.choose(player, item) then
		deploy(mode, player)
	end
end

function Scorch.count_down(mode: Mode)
	mode.data.phase = "countdown"
	mode:cancel("count_down")
	for _, player in game.players() do
		if not player.alive then
			Shop.close(player)
			deploy(mode, player)
		end
	end
	local begins = game.tick + COUNTDOWN_SECONDS * 60
	game.hud("phase", { at = "top", text = "Battle in", countdown = begins, size = "large", boxed = true })
	mode:after(COUNTDOWN_SECONDS, "open_fire")
end

function Scorch.open_fire(mode: Mode)
	mode.data.phase = "battle"
	for _, player in game.players() do
		player.can_fire = true
	end
	game.hud("phase", nil)
	game.hud("champion", nil)
	game.sound("base:go")
	game.emit("battle_begins")
	if mode.props.crate_seconds > 0 then
		mode:after(mode.props.crate_seconds, "drop_crate")
	end
end

function Scorch.drop_crate(mode: Mode)
	local place = Craft.far_place()
	local crate = game.spawn("scorch:crate", { pos = place.above or place.pos, vel = place.vel })
	game.effect("base:appear", crate)
	mode:after(mode.props.crate_seconds, "drop_crate")
end

function Scorch.on_tick(mode: Mode)
	if mode.data.phase == "shop" and not Shop.is_busy() then
		Scorch.count_down(mode)
	end
	for _, player in game.players() do
		if player.alive then
			Craft.tick(player)
		elseif player.lives > 0 and game.tick == player.data.returns_at then
			deploy(mode, player)
		end
	end
end

function Scorch.on_action(_: Mode, player: Player, action: string, down: boolean)
	if not down or not player.alive then
		return
	elseif action == "next" or action == "previous" then
		Arsenal.cycle(player, if action == "next" then 1 else -1)
	elseif player.can_fire then
		Arsenal.use_item(player, action)
	end
end

function Scorch.on_shot(mode: Mode, shot: Shot)
	local player = shot.player
	for _, projectile in shot.projectiles do
		if projectile.alive and player:holding("soft") then
			projectile.vel = player.vel + (projectile.vel - player.vel) * mode.props.soft_share
		end
	end
	Arsenal.spend(player, shot.weapon)
end

function Scorch.on_wall(_: Mode, player: Player, normal: vector)
	Craft.land(player, normal)
end

function Scorch.on_damage(mode: Mode, damage: Damage): boolean
	local target = damage.target
	if not target:is("player") then
		return true
	elseif mode.data.phase ~= "battle" or Craft.is_shielded(target) then
		return false
	end
	game.effect("scorch:hit", target)
	return true
end

function Scorch.on_death(_: Mode, victim: Player, killer: Player?)
	game.feed(killer, victim)
	victim.data.returns_at = game.tick + RESPAWN_SECONDS * 60
	-- Someone who is alone is only practising.
	if #game.players() > 1 then
		victim.lives -= 1
	end
end

function Scorch.on_kill(mode: Mode, killer: Player, victim: Player)
	Match.reward_kill(killer)
	game.popup({ "+${1}", mode.props.kill_pay }, victim.pos, killer.color)
end

function Scorch.on_end(mode: Mode, _: string, winner: (Player | string)?)
	mode.data.phase = "over"
	Match.end_round(winner)
	game.next_level(mode.props.next)
end

return Scorch
