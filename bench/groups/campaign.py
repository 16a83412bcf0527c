"""How hard the campaign is, for bots and for a player who stands still. tests/support/trial.lua does the playing.

CAMPAIGN_SEEDS changes the number of matches of each kind from 10, and CAMPAIGN_LEVELS, such as "12 14", picks levels.
"""

import os
import re
from collections import defaultdict
from statistics import mean, median

from .balance import play
from .harness import ROOT, Table

LEVELS = range(1, 51)
# In ticks between shots. The first is as fast as the gun reloads.
RHYTHMS = 31, 47, 60, 90, 150, 240
STANDING_SECONDS = 180
PUZZLE_SEEDS = 2
# Gold is near an expert's median if it differs by no more than this share of it, or these seconds.
NEAR_SHARE, NEAR_SECONDS = 0.3, 3


def play_level(bench, level, count):
    """For each kind of trial, its columns of figures. Only a level with limited hits has the kind "puzzle"."""
    seeds = range(bench.seed, bench.seed + count)
    standing = [(level, rhythm, seed, STANDING_SECONDS) for seed in seeds for rhythm in RHYTHMS]
    rows = {
        "expert": play(bench, "campaign_bot", [(level, "expert", seed) for seed in seeds]),
        "normal": play(bench, "campaign_bot", [(level, "normal", seed) for seed in seeds]),
        "stand": play(bench, "campaign_stand", standing),
        "puzzle": play(bench, "campaign_puzzle", [(level, seed) for seed in seeds[:PUZZLE_SEEDS]]),
    }
    return {kind: list(zip(*each)) for kind, each in rows.items() if each[0]}


def gold(level):
    found = re.search(r"gold: ([\d.]+)", (ROOT / f"content/levels/coop_{level:02}.ron").read_text())
    return float(found[1]) if found else 0


def is_near(seconds, expert):
    return abs(seconds - expert) <= max(NEAR_SHARE * expert, NEAR_SECONDS)


def winning_time(won, seconds):
    """The mean of the matches that were won, so that a bot that is stuck does not make a level seem long."""
    return mean([each for ended, each in zip(won, seconds) if ended] or [0])


def level_row(level, trials):
    won, attempts, _, last, _ = trials["expert"]
    finished, _, seconds, _, failures = trials["normal"]
    (stood,) = trials["stand"]
    at_once = sum(each and tries == 1 for each, tries in zip(won, attempts))
    puzzle = "", ""
    if "puzzle" in trials:
        narrowest, longest = min(trials["puzzle"][0]), max(trials["puzzle"][1])
        puzzle = Table.target(f"{narrowest:.2f}", narrowest >= 0.25), Table.target(f"{longest:.0f}", longest <= 20)
    return (
        level,
        Table.target(f"{sum(won):.0f}/{len(won)}", all(won)),
        at_once,
        median(last),
        Table.target(f"{gold(level):.0f}", is_near(gold(level), median(last))),
        winning_time(finished, seconds),
        mean(failures),
        Table.target(f"{sum(stood):.0f}/{len(stood)}", level == 1 or not any(stood)),
        *puzzle,
    )


def campaign(bench):
    seeds = int(os.environ.get("CAMPAIGN_SEEDS", 10))
    levels = [int(level) for level in os.environ.get("CAMPAIGN_LEVELS", "").split()] or LEVELS
    expert = "Expert wins", "On its first three lives", "Expert's median, s", "Gold, s"
    table = Table("Level", *expert, "Normal's mean, s", "Its failures", "Standing wins", "Open, s", "Longest wait, s")
    worlds = defaultdict(list)
    for level in levels:
        trials = play_level(bench, level, seeds)
        table.row(*level_row(level, trials))
        worlds[(level + 9) // 10].append(trials["normal"])
    if levels is not LEVELS:
        return

    table, before, total = Table("World", "Normal wins", "Its minutes", "Its failures a level"), 0, 0
    for world, normals in worlds.items():
        won, *_, failures = (sum(column, ()) for column in zip(*normals))
        minutes, rate = sum(winning_time(normal[0], normal[2]) for normal in normals) / 60, mean(failures)
        table.row(world, f"{sum(won):.0f}/{len(won)}", minutes, Table.target(f"{rate:.2f}", rate > before))
        before, total = rate, total + minutes
    table.row("All", "", Table.target(f"{total:.0f}", total >= 30), "")
