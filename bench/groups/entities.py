"""The cost of a tick, by `bicho sim`."""

import random
import tempfile
from pathlib import Path

from .harness import LOAD, ROOT, Table, peer


def each_ns(bench, work, count):
    return 1e9 * bench.tick(f"load:{work}_{count}", "--mod", LOAD, seconds=1) / count


def beside_luanti(bench):
    luanti = {work: peer("luanti_step.sh", 10_000, work) for work in ("chase", "plain")}
    table = Table("ns a bicho a tick", "10,000", "Luanti", "Ratio", "Target", "100,000", "Target")
    for title, work, theirs, times in (
        ("Chasing in a Lua `on_tick`", "chase", "chase", 5),
        ("Chasing by `Seek`", "seek", "chase", 50),
        ("Bouncing", "bounce", "plain", 100),
    ):
        few, many = each_ns(bench, work, 10_000), each_ns(bench, work, 100_000)
        table.row(title, *Table.beside(few, luanti[theirs], times), many, Table.target("twice", many <= 2 * few))


def crowd(bench):
    table = Table("ns a bicho a tick", "1,000", "10,000")
    for title, work in (
        ("`on_touch` with every other bicho", "touch"),
        ("Solid bodies", "solid"),
        ("`game.near`, 48 px, in each `on_tick`", "near"),
        ("`game.nearest` in each `on_tick`", "nearest"),
    ):
        table.row(title, each_ns(bench, work, 1_000), each_ns(bench, work, 10_000))


MAZE_RULES = """return {
    on_start = function() for _, creep in game.bichos() do creep.target = vec(24, 24) end end,
    on_tick = function()
        if game.tick % PERIOD == 0 then
            -- Opens or closes a gap between two rooms.
            local gap = vec(game.random(126) * 32 + 8, game.random(126) * 32 + 24)
            game.set_tiles(gap, if game.tile(gap) then nil else "base:wall")
        end
    end,
}"""


def maze_rows(side):
    """A random maze whose rooms are at the odd places, with a few loops."""
    rows = [["#"] * side for _ in range(side)]
    trail = [(1, 1)]
    while trail:
        x, y = trail[-1]
        rows[y][x] = " "
        rooms = [(x + dx, y + dy) for dx, dy in ((2, 0), (-2, 0), (0, 2), (0, -2))]
        rooms = [(u, v) for u, v in rooms if 0 < u < side - 1 and 0 < v < side - 1]
        rooms = [(u, v) for u, v in rooms if rows[v][u] == "#" or random.random() < 0.02]
        if not rooms:
            trail.pop()
            continue
        u, v = random.choice(rooms)
        rows[(y + v) // 2][(x + u) // 2] = " "
        if rows[v][u] == "#":
            trail.append((u, v))
    return ", ".join(f'"{"".join(row)}"' for row in rows)


def navigation(bench):
    table = Table("µs a tick, for 1,000 creeps in a maze of 256 × 256", "Bicho Hunt", "Target")
    for title, period in ("A tile changes every second", 60), ("A tile changes on every tick", 1):
        files = {
            "mod.ron": 'Mod(name: "creeps", version: "1.0.0")',
            "content/bichos/creep.ron": "Bicho(size: 8, walls: Stop, motion: Navigate(speed: 60))",
            "scripts/maze.lua": MAZE_RULES.replace("PERIOD", str(period)),
            "content/levels/maze.ron": 'Level(title: "Maze", mode: "sandbox", script: "maze", '
            f'spawns: [(bicho: "creep", count: 1000)], tiles: (size: 16, legend: {{"#": "base:wall"}}, rows: [{maze_rows(256)}]))',
        }
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                path = Path(folder, "creeps", name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
            micros = 1e6 * bench.tick("creeps:maze", "--mod", Path(folder, "creeps"), ticks=1800)
        table.row(title, micros, Table.target(1000, micros <= 1000))


def games(bench):
    table = Table("µs a tick, bots included", "4 bots", "16 bots", "64 bots")
    levels = [f"base:{name}" for name in ("coop_03", "coop_10", "ffa_5", "crowd_64")]
    levels += [f"{path.parents[2].name}:{path.stem}" for path in sorted(ROOT.glob("mods/*/content/levels/*.ron"))]
    for level in levels:
        table.row(f"`{level}`", *(1e6 * bench.tick(level, "--bots", bots, ticks=1800) for bots in (4, 16, 64)))
