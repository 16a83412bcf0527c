"""A real server and real clients, over UDP on loopback."""

import random
import select
import socket
import struct
import time
import zlib
from collections import namedtuple

from .harness import LOAD, Failed, Table, figure, peer, write

# The same spans as the DDNet script's.
WARM_SECONDS, MEASURED_SECONDS = 4, 10
LAG_MS = 100

Play = namedtuple("Play", "down up cpu_ms megabytes load")


def play(bench, players, *serve_args, lag=0):
    with bench.serve("--mod", LOAD, "--max-players", players, *serve_args) as server:
        bots = bench.bots(server.address, players, "--lag", lag)
        server.expect(" joined", players)
        time.sleep(WARM_SECONDS)
        cpu_ms, megabytes, load = 1000 * server.cpu_share(MEASURED_SECONDS), server.megabytes(), server.status()
        counts = bots.finish()
    return Play(counts["down_bytes_per_s"], counts["up_bytes_per_s"], cpu_ms, megabytes, load)


def beside_ddnet(bench):
    table = Table("Players", "Measure", "Bicho Hunt", "DDNet", "Ratio", "Target")
    for players, less_traffic, less_work in (16, 3, 2), (64, 8, 4):
        ddnet = peer("ddnet_load.sh", players, AIM="step") or {}
        ffa = play(bench, players, "--level", "load:melee")
        sandbox = play(bench, players, "--level", "load:melee", "--mode", "sandbox")
        lagging = play(bench, players, "--level", "load:melee", lag=LAG_MS)
        if min(run.load["ticks_per_s"] for run in (ffa, sandbox, lagging)) < 59:
            raise Failed("the server fell behind: is the machine busy?")
        down = ddnet.get("down_bytes_per_s")
        table.row(players, "B/s down a client, `ffa`", *Table.beside(ffa.down, down, less_traffic))
        table.row(players, "The same, `sandbox`", *Table.beside(sandbox.down, down, less_traffic))
        table.row(players, f"The same, `ffa` at {LAG_MS} ms", lagging.down, "", "", "")
        table.row(players, "B/s up a client", ffa.up, ddnet.get("up_bytes_per_s", ""), "", "")
        table.row(players, "Server CPU, ms a second", *Table.beside(ffa.cpu_ms, ddnet.get("cpu_ms_per_s"), less_work))
        allowed = 24 + 2 * players
        met = Table.target(f"{allowed} MB", ffa.megabytes <= allowed)
        table.row(players, "Server memory, MB", ffa.megabytes, ddnet.get("rss_mb", ""), "", met)


def join_seconds(bench, server, *bot_args):
    """From a client's first datagram to the last large one that it is sent, as a relay between them sees it.

    The client adds the lag at its own end, so the relay misses half a round trip before and half after.
    """
    with socket.socket(type=socket.SOCK_DGRAM) as relay:
        relay.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        relay.bind(("127.0.0.1", 0))
        bots = bench.bots(f"127.0.0.1:{relay.getsockname()[1]}", 1, "--lag", LAG_MS, *bot_args)
        upstream, client, first, last = ("127.0.0.1", server.port), None, None, time.monotonic()
        while time.monotonic() < last + 3:
            if select.select([relay], [], [], 0.1)[0]:
                datagram, sender = relay.recvfrom(2048)
                if sender != upstream:
                    client, first = sender, first or time.monotonic()
                elif len(datagram) > 600:
                    last = time.monotonic()
                relay.sendto(datagram, client if sender == upstream else upstream)
        bots.finish()
    return last - first + LAG_MS / 1000


def noise_png(rng):
    """A picture of 1 MB that does not compress."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", 512, 512, 8, 6, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + rng.randbytes(4 * 512) for _ in range(512)))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def download_seconds(bench, megabytes, *bot_args):
    mod, rng = bench.folder(), random.Random(bench.seed)
    write(mod / "mod.ron", 'Mod(name: "heavy", version: "0.1.0", depends: {"base": "*"})')
    for number in range(megabytes):
        write(mod / f"content/sprites/noise_{number}.png", noise_png(rng))
    with bench.serve("--mod", mod) as server:
        return join_seconds(bench, server, *bot_args)


def joining(bench):
    table = Table("Measure", "Bicho Hunt", "Beside", "Target")
    empty, full = (play(bench, 16, "--level", level).down for level in ("load:empty", "load:bounce_10000"))
    met = Table.target("5% more", full <= 1.05 * empty)
    table.row("B/s down a client: 16 players, 10,000 bichos", full, f"{empty:,.0f} with no bichos", met)
    with bench.serve("--mod", LOAD, "--level", "load:bounce_10000") as server:
        seconds = join_seconds(bench, server)
    table.row(f"Seconds to join 10,000 bichos at {LAG_MS} ms", seconds, "", Table.target("2", seconds < 2))
    ddnet = peer("ddnet_load.sh", 1, MODE="download", MAP="Tutorial", RTT_MS=str(LAG_MS)) or {}
    seconds, theirs, _, met = Table.beside(download_seconds(bench, 1), ddnet.get("seconds"), 4)
    table.row(f"Seconds to join and fetch 1 MB at {LAG_MS} ms", seconds, f"DDNet: {figure(theirs)}", met)
    seconds = download_seconds(bench, 10, "--loss", 2)
    table.row("The same for 10 MB, at 2% loss", seconds, "", Table.target("8", seconds < 8))


def server(bench):
    table = Table("Server", "Share of a core, %", "Memory, MB", "Ticks a second", "99th percentile, µs", "Target")
    with bench.serve() as idle:
        time.sleep(2)
        percent = 100 * idle.cpu_share(20)
        table.row("Empty", percent, idle.megabytes(), 0, "", Table.target("0.1%", percent < 0.1))
    for players in 64, 256:
        run = play(bench, players, "--level", "base:crowd_64")
        rate = run.load["ticks_per_s"]
        met = Table.target("60 ticks on one core", rate >= 59.5 and run.cpu_ms < 1000)
        table.row(
            f"{players} players on `crowd_64`", run.cpu_ms / 10, run.megabytes, rate, run.load["tick_p99_us"], met
        )
