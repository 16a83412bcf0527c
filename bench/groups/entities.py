"""The cost of a tick, by `bicho sim`."""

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


def games(bench):
    table = Table("µs a tick, bots included", "4 bots", "16 bots", "64 bots")
    levels = [f"base:{name}" for name in ("coop_03", "coop_10", "ffa_5", "crowd_64")]
    levels += [f"{path.parents[2].name}:{path.stem}" for path in sorted(ROOT.glob("mods/*/content/levels/*.ron"))]
    for level in levels:
        table.row(f"`{level}`", *(1e6 * bench.tick(level, "--bots", bots, ticks=1800) for bots in (4, 16, 64)))
