"""Each function of the Lua API that rules and bichos use, called in a loop from a level's `on_tick`."""

import random
import re
from contextlib import suppress

from .harness import Failed, Table, write

CROWDS = 100, 10_000

# In these, `b` is a bicho, `c` another, `p` a player, `at` a free place, `far` another, and `i` counts the calls.
# A function that undoes another is timed with it.
CALLS = """
vec(i, 1)
require("base:census")
local _ = b.pos
b.vel = vec(i % 2 * 60, 30)
b.data.n = i
local _ = b.props.n
local _ = p.score
p.score = i
b:is("bicho")
b:damage(1, p) b.health = 100
b:impulse(vec(i % 2 * 2 - 1, 0))
b:pull(at, 100, 1) b:release()
b:attach(c) b:detach()
b:line_to(if i % 2 == 0 then c else nil)
b:zone()
game.spawn("mote", { pos = at }):destroy(true)
b:set_motion(if i % 2 == 0 then "Wrap" else "Bounce")
b:after(1, "poke") b:cancel("poke")
b:send("poke")
p:kill() p:spawn(at)
p:remove() p:spawn(at)
p:holding("fire")
p:hud("key", { text = { "{1} left", i } })
p:menu({ id = "menu", title = tostring(i), items = { { id = "item", label = "Item" } } })
p:music(if i % 2 == 0 then "music_pvp" else nil)
p:sound("pop")
p:tell("Hello")
game.bichos()
game.count("bicho")
game.pending()
game.players()
game.find("last")
game.is("base:red", "bicho")
game.near(at, 100)
game.nearest(at, "bicho")
game.raycast(at, far)
game.raycast(at, far, "bicho")
game.is_free(at, 32)
game.path(at, far, 24)
game.gravity(at)
game.forecast(b, 1)
game.trajectory("mote", at, vec(100, 50), 1)
game.would_hit(p)
game.would_hit(p, at, 1)
game.openings({ bichos = { b, c } })
game.rate_shot({ b })
game.tile(at)
game.set_tiles(far, if (i + game.tick) % 2 == 0 then "wall" else nil, 64)
game.zones()
game.starts()
game.reset()
game.outcome()
game.next_level("base:ffa_1")
game.emit("poke")
game.random(10)
game.random_heading()
game.random_place(32)
game.heading(i)
game.angle(at)
game.hud("key", { text = { "{1} left", i } })
game.say("Hello")
game.feed(p, p)
game.effect("pop", at)
game.popup("Hello", at)
game.sound("pop", at)
game.music(if i % 2 == 0 then "music_pvp" else nil)
game.read("table")
game.data_files()
game.save("key", i)
game.load("key")
""".strip().splitlines()

# They take effect once in a level.
UNTIMED = {"win", "lose", "draw"}

SCRIPT = """local Level = {{}}

function Level.poke() end

function Level.on_start(self)
	self.data.b, self.data.c = game.find("first"), game.find("last")
end

function Level.on_tick(self)
	local b, c, p = self.data.b, self.data.c, game.players()[1]
	local at, far = vec(48, 48), game.size - vec(48, 48)
	for i = 1, {times} do
		{call}
	end
end

return Level
"""


def level(rng, crowd):
    """One bicho for every eight tiles, of which one in twenty is a wall."""
    side = round((8 * crowd) ** 0.5)

    def glyph(x, y):
        return "#" if min(x, y) > 3 and max(x, y) < side - 4 and rng.random() < 0.05 else "."

    rows = ", ".join('"' + "".join(glyph(x, y) for x in range(side)) + '"' for y in range(side))
    return f"""Level(
    title: "Calls",
    mode: "still",
    goal: "none",
    script: "calls",
    tiles: (size: 32, legend: {{"#": "wall"}}, rows: [{rows}]),
    zones: [(name: "zone", at: (100, 100), size: (100, 100))],
    starts: [(at: (48, 48))],
    spawns: [
        (bicho: "mote", name: "first", speed: (80, 140)),
        (bicho: "mote", count: {crowd - 2}, speed: (80, 140)),
        (bicho: "mote", name: "last", speed: (80, 140)),
    ],
)"""


def generate(bench, crowd):
    mod = bench.folder()
    for path, text in {
        "mod.ron": 'Mod(name: "calls", version: "0.1.0", depends: {"base": "*"})',
        "content/bichos/mote.ron": 'Bicho(size: 16, health: 100, tags: ["bicho"], script: "mote", props: {"n": 1})',
        "content/data/table.ron": "(list: [1, 2, 3])",
        "content/goals/none.ron": 'Goal(title: "None", script: "none")',
        "content/levels/calls.ron": level(random.Random(bench.seed), crowd),
        "content/modes/still.ron": 'Mode(extends: "base:sandbox", brain: "idle")',
        "scripts/idle.lua": "return {}",
        "scripts/mote.lua": "return { poke = function() end }",
        "scripts/none.lua": "return { rate_shot = function() return 1 end }",
    }.items():
        write(mod / path, text)
    return mod


def tick_ns(bench, mod, call, times):
    write(mod / "scripts/calls.lua", SCRIPT.format(call=call, times=times))
    return 1e9 * bench.tick("calls:calls", "--mod", mod, "--bots", 1, seconds=0.15)


def call_ns(bench, mod, call, idle):
    """It makes as many calls in a tick as a handler's budget allows, to drown the tick's own cost."""
    for times in 10_000, 300, 10:
        with suppress(Failed):
            return (tick_ns(bench, mod, call, times) - idle) / times
    return tick_ns(bench, mod, call, 1) - idle


def untried(bench):
    """The functions of the definitions file, up to those of bots and tests, that have no line above."""
    definitions = bench.run("docs", "definitions")[0].split("--- # Bots")[0]
    game = definitions.split("declare game:")[1]
    names = re.findall(r"function (\w+)\(", definitions) + re.findall(r"^\t(\w+): \(", game, re.MULTILINE)
    return set(names) - set(re.findall(r"(\w+)\(", "\n".join(CALLS))) - UNTIMED


def calls(bench):
    mods = [generate(bench, crowd) for crowd in CROWDS]
    idle = [tick_ns(bench, mod, "", 1) for mod in mods]
    table = Table("ns a call, among", *(f"{crowd:,} bichos" for crowd in CROWDS))
    for call in CALLS:
        table.row(f"`{call}`", *(call_ns(bench, mod, call, base) for mod, base in zip(mods, idle)))
    if missing := untried(bench):
        raise Failed(f"no call is timed for: {', '.join(sorted(missing))}")
