"""The restless player, half without a window and half in the real one. RESTLESS_MINUTES changes its length from 60."""

import os

from .harness import Table, cargo


def restless(bench):
    seconds = int(os.environ.get("RESTLESS_MINUTES", 60)) * 60 // 2
    table = Table("Where", "Played without a fault")
    for where, flags in ("Without a window", []), ("In the window", ["--window"]):
        options = "--seconds", str(seconds), "--seed", str(bench.seed), *flags
        # It exits with a failure at the first fault, and says what that was.
        lines = cargo("test", "--locked", "--test", "restless", "--", *options).splitlines()
        table.row(where, lines[-2])
