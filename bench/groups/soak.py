"""A full server under everything at once. SOAK_MINUTES changes its length from 20."""

import itertools
import os
import random
import shutil
import socket
import statistics
import threading
import time

from .harness import LOAD, Table, write

STAYING, PASSING = 56, 8
# The span that `bicho status` reports on.
WINDOW_SECONDS = 10
LEVELS = "load:melee", "base:crowd_64", "base:ffa_5", "base:crowd_16"
JUNK_PER_SECOND = 200


def send_junk(port, seed, stop):
    """Datagrams of any length. Half open as a handshake does, so that they get past the first check."""
    rng = random.Random(seed)
    with socket.socket(type=socket.SOCK_DGRAM) as stranger:
        stranger.bind(("127.0.0.1", 0))
        while not stop.wait(10 / JUNK_PER_SECOND):
            for _ in range(10):
                opening = b"BICHO\x03\x00" + bytes([rng.randrange(8)]) if rng.random() < 0.5 else b""
                stranger.sendto(opening + rng.randbytes(rng.randrange(1500)), ("127.0.0.1", port))


def soak(bench):
    minutes, stop = int(os.environ.get("SOAK_MINUTES", 20)), threading.Event()
    mod, levels = shutil.copytree(LOAD, bench.folder() / "load"), itertools.cycle(LEVELS)
    windows, memory, visits = [], [], []
    # A seat to spare for each visitor, in case a goodbye is lost and the seat is held.
    with bench.serve("--mod", mod, "--level", next(levels), "--max-players", STAYING + 2 * PASSING) as server:
        staying = bench.bots(server.address, STAYING)
        server.expect(" joined", STAYING)
        threading.Thread(target=send_junk, args=(server.port, bench.seed, stop), daemon=True).start()
        for window in range(minutes * 60 // WINDOW_SECONDS):
            passing = bench.bots(server.address, PASSING)
            time.sleep(WINDOW_SECONDS / 2)
            if window % 3 == 0:
                write(mod / "content/bichos/edited.ron", f'Bicho(extends: "mote", props: {{"edit": {window}}})')
            elif window % 3 == 1:
                write(mod / "scripts/edited.lua", f"return {{ edit = {window} }}")
            else:
                server.command(f"level {next(levels)}")
            time.sleep(WINDOW_SECONDS / 2)
            windows.append(server.status()["tick_p99_us"])
            memory.append(server.megabytes())
            visits.append(passing.leave())
        stop.set()
        visits.append(staying.leave())

    def total(count):
        return sum(visit[count] for visit in visits)

    def logged(*texts):
        return sum(any(text in line for text in texts) for line in server.log)

    table, joins = Table("Measure", "Result", "Target"), STAYING + PASSING * len(windows)
    table.row("Minutes", minutes, "")
    table.row("Joins", total("joined"), Table.target(f"all {joins:,}", total("joined") == joins))
    table.row("Level changes, reloads", f"{logged('command=')}, {logged('INFO reloaded')}", "")
    faults = logged("panicked", "ERROR") + (server.child.returncode != 0)
    table.row("Panics and errors", faults, Table.target("0", faults == 0))
    table.row("Clients dropped", total("dropped"), Table.target("0", total("dropped") == 0))
    table.row(f"Desyncs in {total('checks'):,} checks", total("desyncs"), Table.target("0", total("desyncs") == 0))
    # The first quarter is warm-up: the allocator's pools grow until each kind of work has been done a few times.
    quarter = max(len(memory) // 4, 1)
    quarters = [statistics.median(memory[start : start + quarter]) for start in range(0, 4 * quarter, quarter)]
    flat = Table.target("the last within 10% of the second", quarters[3] <= 1.1 * quarters[1])
    table.row("Median memory of each quarter, MB", ", ".join(f"{median:.1f}" for median in quarters), flat)
    median, over = statistics.median(windows), sum(window >= 4000 for window in windows)
    table.row("99th-percentile tick of the median window, µs", median, Table.target("4,000", median < 4000))
    table.row("The same of the worst window", max(windows), "")
    table.row("Windows at 4,000 µs or more", f"{over} of {len(windows)}", "")
