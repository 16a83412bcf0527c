"""What replays take: bytes, time to open and to seek, and a server's CPU."""

import statistics

from .harness import Table, cargo, write
from .network import play

# The most that each line of `cargo bench --bench replays` may say.
TARGETS = {"duel_minute": 15, "sixteen_minute": 60, "open": 200, "seek_worst": 16}
PAIRS = 5


def files(_):
    table = Table("Measure", "Unit", "Value", "Target")
    output = cargo("bench", "--locked", "--bench", "replays")
    for name, value, unit in (line.split("\t") for line in output.splitlines() if line.count("\t") == 2):
        most = TARGETS.get(name)
        table.row(f"`{name}`", unit, float(value), Table.target(str(most), float(value) <= most) if most else "")


def recording(bench):
    """Runs with and without it in turn, since a server's CPU time varies by more than recording takes."""
    config = bench.folder() / "server.ron"
    times = {False: [], True: []}
    for records in [False, True] * PAIRS:
        write(config, f"Server(record: {str(records).lower()})")
        times[records].append(play(bench, 16, "--level", "load:melee", "--config", config).cpu_ms)
    without, with_it = (statistics.median(times[records]) for records in (False, True))
    added = 100 * (with_it / without - 1)
    table = Table("Players", "Server CPU, ms a second", "While recording", "Added, %", "Target")
    table.row(16, without, with_it, added, Table.target("5", added <= 5))
