"""Runs the program and its peers, measures them, and prints tables."""

import json
import os
import queue
import random
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOAD = ROOT / "bench/mods/load"


class Failed(Exception):
    """A run that measured nothing valid."""


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())


def figure(value):
    """Three significant digits, or more for a large whole number."""
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}" if abs(value) >= 0.01 else f"{value:.1g}"


class Table:
    """A Markdown table, printed as its rows are measured."""

    missed = False

    def __init__(self, *headings):
        print()
        self.row(*headings)
        print("|---" * len(headings) + "|")

    def row(self, *cells):
        print("| " + " | ".join(map(figure, cells)) + " |", flush=True)

    @classmethod
    def target(cls, text, met):
        cls.missed |= not met
        return text if met else f"{text}: **missed**"

    @classmethod
    def beside(cls, ours, theirs, times):
        """The cells ours, theirs, ratio and target, for a target of 1/`times` of a peer."""
        if theirs is None:
            return ours, "not measured", "", f"1/{times}"
        ratio = f"1/{figure(theirs / ours)}" if ours < theirs else ours / theirs
        return ours, theirs, ratio, cls.target(f"1/{times}", ours * times <= theirs)


def peer(script, *args, **env):
    """A peer script's result, or None if it has none, as when the peer is not installed."""
    done = subprocess.run(
        [ROOT / "bench/peers" / script, *map(str, args)], env=os.environ | env, capture_output=True, text=True
    )
    if done.returncode != 0:
        print(f"warning: {script}: {done.stderr.strip()[-300:]}", file=sys.stderr)
        return None
    return json.loads(done.stdout.splitlines()[-1])


def cargo(*args, under=()):
    """Runs cargo in the checkout, and gives its standard output."""
    command = [*under, "cargo", *args]
    try:
        return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise Failed(f"`{' '.join(command)}` failed: {error}") from None


def build():
    output = cargo("build", "--locked", "--release", "--no-default-features", "--bin=bicho", "--message-format=json")
    return next(filter(None, (json.loads(line).get("executable") for line in output.splitlines())))


class Bench:
    """A private copy of the program, with a home of its own. Leaving it ends every process that it started."""

    def __enter__(self):
        named = os.environ.get("BICHO")
        program = shutil.which(named) if named else build()
        if not program:
            raise Failed(f"BICHO names {named}, which is not a program")
        self.scratch = Path(tempfile.mkdtemp(prefix="bicho-bench-"))
        self.program = shutil.copy(program, self.scratch / "bicho")
        self.seed = int(os.environ.get("SEED") or random.randrange(1_000_000))
        self.children = []
        return self

    def __exit__(self, *_):
        for child in self.children:
            child.kill()
            child.wait()
        shutil.rmtree(self.scratch)

    def describe(self):
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        processor = model[1] if model else os.uname().machine
        return f"{self.run('--version')[0].strip()} on {os.cpu_count()} cores of {processor}. SEED={self.seed}"

    def folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def start(self, *args, home=None, **streams):
        """Starts the program away from the checkout, so that it uses its embedded content as an installed one does."""
        env = os.environ | {"BICHO_HOME": str(home or self.scratch / "home"), "BICHO_CHECKOUT": str(self.scratch)}
        child = subprocess.Popen([self.program, *map(str, args)], cwd=self.scratch, env=env, text=True, **streams)
        self.children = [other for other in self.children if other.returncode is None] + [child]
        return child

    def run(self, *args, home=None):
        """Gives a command's standard output and its CPU seconds, user and system, over all its threads."""
        with tempfile.TemporaryFile("w+") as errors:
            child = self.start(*args, home=home, stdout=subprocess.PIPE, stderr=errors)
            with child.stdout:
                output = child.stdout.read()
            _, child.returncode, usage = os.wait4(child.pid, 0)
            if child.returncode != 0:
                errors.seek(0)
                raise Failed(f"bicho {' '.join(map(str, args))}\n{errors.read()[-1500:]}")
        return output, usage.ru_utime + usage.ru_stime

    def cpu(self, *args, home=None):
        """The least CPU seconds of three runs."""
        return min(self.run(*args, home=home)[1] for _ in range(3))

    def tick(self, *args, seconds=0.5, ticks=None):
        """The CPU seconds of one tick of `bicho sim`: a run, less one of no ticks. The best of three.

        Without `ticks`, it finds a number of them that takes about `seconds`.
        """

        def sim(count):
            output, cpu = self.run("sim", *args, "--seed", self.seed, "--ticks", count)
            return cpu, int(re.search(r"after (\d+) ticks", output)[1])

        loading, count = min(sim(0)[0] for _ in range(3)), ticks or 4
        cpu, ran = sim(count)
        while not ticks and cpu - loading < seconds and ran == count:
            count = int(count * min(max(1.2 * seconds / max(cpu - loading, 1e-6), 1.3), 16))
            cpu, ran = sim(count)
        return (min(cpu, sim(count)[0], sim(count)[0]) - loading) / ran

    @contextmanager
    def serve(self, *args):
        server = Server(self, args)
        try:
            yield server
        finally:
            server.child.terminate()
            server.child.wait()

    def bots(self, address, count, *args):
        return Bots(self, address, count, args)


class Server:
    """`bicho serve` on a free port of loopback."""

    def __init__(self, bench, args):
        self.bench, self.log, self.unread = bench, [], queue.SimpleQueue()
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        self.child = bench.start("serve", "--bind", "127.0.0.1", "--port", 0, *args, **streams)
        threading.Thread(target=self._read_log, daemon=True).start()
        self.port = int(self.expect(r"listening on 127\.0\.0\.1:(\d+)")[1])
        self.address = f"127.0.0.1:{self.port}"

    def _read_log(self):
        for line in self.child.stderr:
            self.log.append(line)
            self.unread.put(line)
        self.unread.put(None)

    def expect(self, pattern, times=1):
        """Waits for lines of the log."""
        while times > 0:
            try:
                line = self.unread.get(timeout=30)
            except queue.Empty:
                line = None
            if line is None:
                raise Failed(f"the server did not log {pattern!r}:\n{''.join(self.log[-15:])}")
            times -= bool(found := re.search(pattern, line))
        return found

    def command(self, line):
        print(line, file=self.child.stdin, flush=True)

    def status(self):
        """Its own measure of its last ten seconds."""
        return json.loads(self.bench.run("status", self.address, "--json")[0])["load"]

    def cpu_share(self, seconds):
        """The share of a core that all its threads use from now, for this long."""

        def sample():
            threads = Path(f"/proc/{self.child.pid}/task").glob("*/schedstat")
            return sum(int(thread.read_text().split()[0]) for thread in threads), time.monotonic_ns()

        cpu, start = sample()
        time.sleep(seconds)
        later, end = sample()
        return (later - cpu) / (end - start)

    def megabytes(self):
        """Resident memory, in units of 2^20 bytes as the DDNet script gives it."""
        return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.child.pid}/status").read_text())[1]) / 1024


class Bots:
    """`bicho bots --style restless`, with an empty cache."""

    def __init__(self, bench, address, count, args):
        args = "bots", address, "--count", count, "--style", "restless", "--json", *args
        self.count, self.child = count, bench.start(*args, home=bench.folder(), stdout=subprocess.PIPE)

    def leave(self):
        """Ends them, and gives their counts."""
        self.child.terminate()
        output = self.child.communicate()[0]
        if not output:
            raise Failed(f"`bicho bots` ended with status {self.child.returncode}")
        return json.loads(output)

    def finish(self):
        """As `leave`, for a run that is valid only if they all stayed and agreed with the server."""
        counts = self.leave()
        if counts["joined"] != self.count or counts["dropped"] or counts["desyncs"]:
            raise Failed(f"of {self.count} bots: {counts}")
        return counts
