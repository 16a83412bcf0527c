"""The modder's commands and hot reload, on mods that are generated from the seed."""

import random
import statistics
import time

from .harness import Failed, Table, write

SIZES = 100, 1_000
SAVES = 10

SCRIPT = """--!strict
local Bicho = {{}}

function Bicho.on_hit(self: Bicho, _: Shot)
	self.data.hits = (self.data.hits or 0) + 1
	if self.data.hits >= self.props.hits then
		self:destroy()
	else
		self.vel = game.random_heading() * {speed}
	end
end

return Bicho
"""

TEST = """test("level {number} has its bichos", function(t)
	t:start("big:level_{number}")
	t:step(60)
	assert(game.count() == 20)
end)
"""


def color(rng):
    return f"#{rng.randrange(1 << 24):06x}"


def sprite(rng):
    discs = (
        f'<circle cx="{rng.randrange(64)}" cy="{rng.randrange(64)}" r="{rng.randint(4, 24)}" fill="{color(rng)}"/>'
        for _ in range(8)
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64">{"".join(discs)}</svg>'


def bicho(rng, tenth):
    return f"""Bicho(
    extends: "base:red",
    size: {rng.randint(16, 64)},
    color: "{color(rng)}",
    sprite: "sprite_{rng.randrange(tenth)}",
    script: "script_{rng.randrange(2 * tenth)}",
    props: {{"hits": {rng.randint(1, 5)}}},
)"""


def level(rng, kinds, spawns, side=0):
    """With `side`, it has a map of that many tiles each way."""
    width, height = (32 * side,) * 2 if side else (1024, 768)
    lines = "".join(
        f'        (bicho: "{rng.choice(kinds)}", at: ({rng.randint(40, width - 40)}, {rng.randint(40, height - 40)}), '
        f"vel: ({rng.randint(-150, 150)}, {rng.randint(-150, 150)})),\n"
        for _ in range(spawns)
    )
    rows = "".join('"' + "".join(rng.choices(".#", (19, 1), k=side)) + '",\n' for _ in range(side))
    tiles = f'tiles: (size: 32, legend: {{"#": "wall"}}, rows: [\n{rows}]),' if side else ""
    return f'Level(\n    title: "Generated",\n    mode: "sandbox",{tiles}\n    spawns: [\n{lines}    ],\n)'


def generate(bench, files):
    """A mod of 40% bichos, 20% scripts, and 10% each of sprites, sounds, levels and tests."""
    mod, rng, tenth = bench.folder() / "big", random.Random(bench.seed), files // 10
    kinds = [f"bicho_{number}" for number in range(4 * tenth)]
    write(mod / "mod.ron", 'Mod(name: "big", version: "0.1.0", depends: {"base": "*"})')
    for kind in kinds:
        write(mod / f"content/bichos/{kind}.ron", bicho(rng, tenth))
    for number in range(2 * tenth):
        write(mod / f"scripts/script_{number}.lua", SCRIPT.format(speed=rng.randint(50, 200)))
    for number in range(tenth):
        notes = " ".join(rng.choice("CDEFGAB") + rng.choice("345") for _ in range(4))
        write(mod / f"content/sounds/sound_{number}.ron", f'Sound(tracks: [(wave: Sine, step: 0.1, notes: "{notes}")])')
        write(mod / f"content/sprites/sprite_{number}.svg", sprite(rng))
        write(mod / f"content/levels/level_{number}.ron", level(rng, kinds, 20))
        write(mod / f"tests/level_{number}.lua", TEST.format(number=number))
    return mod


def commands(bench):
    mods = [generate(bench, files) for files in SIZES]
    table = Table("ms of CPU, for a mod of", *(f"{files:,} files" for files in SIZES))
    for title, command in (
        ("`check`", lambda mod: ["check", mod]),
        ("`test`, of one test for every ten files", lambda mod: ["test", mod]),
        ("`sim`, 3,600 ticks with 4 bots", lambda mod: ["sim", "big:level_0", "--mod", mod, "--bots", 4]),
        ("`pack`", lambda mod: ["pack", mod, "-o", mod.with_suffix(".zip")]),
    ):
        table.row(title, *(1000 * bench.cpu(*command(mod)) for mod in mods))
    installs = (
        [bench.run("install", mod.with_suffix(".zip"), home=bench.folder())[1] for _ in range(3)] for mod in mods
    )
    table.row("`install`", *(1000 * min(runs) for runs in installs))

    table = Table("Starting, loading everything and opening a level", "ms of CPU")
    for name in "base:coop_01", "base:crowd_64", "robots:level_1", "scorch:level_1":
        table.row(f"`{name}`", 1000 * bench.cpu("sim", name, "--ticks", 0))
    for spawns, side in (1_000, 160), (10_000, 500):
        path = bench.folder() / "generated.ron"
        write(path, level(random.Random(bench.seed), ["red", "blue"], spawns, side))
        table.row(f"{spawns:,} spawn lines and {side * side:,} tiles", 1000 * bench.cpu("sim", path, "--ticks", 0))


def reload(bench):
    table = Table("Mod", "Saved file", "Median, ms", "Worst, ms", "Target")
    for files in SIZES:
        mod, rng = generate(bench, files), random.Random(bench.seed + 1)
        with bench.serve("--mod", mod, "--level", "big:level_0") as server:
            bots = bench.bots(server.address, 2)
            server.expect(" joined", 2)
            for title, path, text in (
                ("RON", "content/bichos/bicho_0.ron", lambda _: bicho(rng, files // 10)),
                ("Lua", "scripts/script_0.lua", lambda save: SCRIPT.format(speed=300 + save)),
                ("Sprite", "content/sprites/sprite_0.svg", lambda _: sprite(rng)),
            ):
                spans = []
                for save in range(SAVES):
                    time.sleep(rng.uniform(0.4, 0.5))
                    saved = time.monotonic()
                    write(mod / path, text(save))
                    if server.expect("(not )?reloaded")[1]:
                        raise Failed("".join(server.log[-15:]))
                    spans.append(1000 * (time.monotonic() - saved))
                median = statistics.median(spans)
                table.row(f"{files:,} files", title, median, max(spans), Table.target("100", median <= 100))
            bots.finish()
