"""How hard PvP, Endless and the daily puzzle are, as bots find them. ROUNDS multiplies the number of matches."""

import datetime
import json
import os
import random
import re
import shutil
import subprocess
from collections import defaultdict
from statistics import mean, median, quantiles

from .harness import ROOT, Failed, Table, write

ROUNDS = int(os.environ.get("ROUNDS", 1))
SKILLS = "easy", "normal", "hard", "expert"
STAGES = [f"base:ffa_{number}" for number in range(1, 11)]
INVENTED_WAYS, FINALISTS = 100, 5

RUNNER = """local Matches = require("matches")
for index, case in {%s} do
    test(tostring(index), function(t)
        local cells = { Matches.%s(t, table.unpack(case)) }
        for place, cell in cells do
            cells[place] = if type(cell) == "string" then `"{cell}"` else tostring(cell)
        end
        print(`result {index} [{table.concat(cells, ",")}]`)
    end)
end
"""


def prepare(bench, function, cases):
    """A mod whose tests call a function of bench/balance/tests/matches.lua, once with each list of arguments."""
    mod = bench.folder()
    write(mod / "mod.ron", 'Mod(name: "balance", version: "1.0.0")')
    tables = ", ".join("{" + json.dumps(case)[1:-1] + "}" for case in cases)
    write(mod / "tests/play.lua", RUNNER % (tables, function))
    shutil.copytree(ROOT / "tests/support", mod / "tests/support")
    shutil.copy(ROOT / "bench/balance/tests/matches.lua", mod / "tests/support")
    return mod


def play(bench, function, cases):
    """What the function returns for each case."""
    child = bench.start("test", prepare(bench, function, cases), stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    log = child.communicate()[0]
    results = {int(index): json.loads(cells) for index, cells in re.findall(r"result (\d+) (\[.*\])", log)}
    if child.returncode != 0 or len(results) != len(cases):
        raise Failed("\n".join(line for line in log.splitlines() if not re.search(r"^ok |result \d", line))[-1500:])
    return [results[index] for index in sorted(results)]


def seeds(bench, purpose):
    rng = random.Random(f"{bench.seed} {purpose}")
    return lambda: rng.randrange(1, 2**31)


def grouped(keys, values):
    groups = defaultdict(list)
    for key, value in zip(keys, values):
        groups[key].append(value)
    return groups


def tally(wins):
    return f"{sum(wins)} of {len(wins)} ({mean(wins):.1%})"


def blind_matches(bench, mode, ways, invented, stages):
    """The way's name, the stage and the win, for each way on each of these stages."""
    seed = seeds(bench, f"{mode} {ways}")
    cases = [(mode, stage, way, invented, seed()) for way in ways for stage in stages]
    return [(name, case[1], won) for case, (name, won) in zip(cases, play(bench, "blind", cases))]


def blind(bench):
    ways = range(1, play(bench, "ways", [()])[0][0] + 1)
    duels = blind_matches(bench, "base:duel", ways, False, STAGES * 10 * ROUNDS)
    brawls = blind_matches(bench, "base:ffa", ways, False, STAGES * ROUNDS)
    for column, (heading, most) in enumerate((("Wins of a player who is", 0.05), ("Their wins on", 0.1))):
        table = Table(heading, "Duel", "Free for all, with 5 bots", "Target")
        duel, brawl = (grouped((row[column] for row in rows), (row[2] for row in rows)) for rows in (duels, brawls))
        for key in duel:
            met = max(mean(duel[key]), mean(brawl[key])) <= most
            table.row(key, tally(duel[key]), tally(brawl[key]), Table.target(f"{most:.0%}", met))
    table.row("All", *(tally([won for *_, won in rows]) for rows in (duels, brawls)), "")


def invented(bench):
    """Tries many made-up ways briefly, and then the best of them at length, on other seeds."""
    seed = seeds(bench, "ways")
    ways = [seed() for _ in range(INVENTED_WAYS * ROUNDS)]
    heats = blind_matches(bench, "base:duel", ways, True, STAGES * 2)
    wins = grouped((way for way in ways for _ in STAGES * 2), (won for *_, won in heats))
    table = Table("Made-up ways", "Duels won", "Target")
    table.row(f"All {len(ways)}", tally([won for *_, won in heats]), "")
    for way in sorted(ways, key=lambda way: -sum(wins[way]))[:FINALISTS]:
        final = [won for *_, won in blind_matches(bench, "base:duel", [way], True, STAGES * 20)]
        table.row(f"Way {way}, played again", tally(final), Table.target("5%", mean(final) <= 0.05))


def skills(bench):
    seed = seeds(bench, "skills")
    table = Table("Duel", "Wins", "On its worst stage", "Target")
    for worse, better in zip(SKILLS, SKILLS[1:]):
        stages = STAGES * 20 * ROUNDS
        wins = [won for (won,) in play(bench, "duel", [(better, worse, stage, seed()) for stage in stages])]
        worst = min(grouped(stages, wins).values(), key=sum)
        table.row(f"`{better}` against `{worse}`", tally(wins), tally(worst), Table.target("70%", mean(wins) >= 0.7))
    table = Table("Time dead in free for all, %", *(f"`{skill}`" for skill in SKILLS), "Target")
    for title, stages, bots in (
        ("4 bots, worst stage", STAGES, 4),
        ("8 bots, worst stage", STAGES, 8),
        ("16 bots on `crowd_16`", ["base:crowd_16"], 16),
        ("64 bots on `crowd_64`", ["base:crowd_64"], 64),
    ):
        runs = [play(bench, "dead", [(skill, stage, bots, seed()) for stage in stages]) for skill in SKILLS]
        shares = [100 * max(run)[0] for run in runs]
        table.row(title, *shares, Table.target("30", max(shares) <= 30))


def endless_runs(bench, skill, count):
    """The minutes, the last wave and the first upgrades of each run."""
    seed = seeds(bench, f"endless {skill}")
    runs = play(bench, "endless", [(skill, seed()) for _ in range(count * ROUNDS)])
    return [(seconds / 60, wave, upgrades) for seconds, wave, *upgrades in runs]


def endless(bench):
    """A bot picks its cards at random, so runs that began with an upgrade can be set beside all runs."""
    runs = endless_runs(bench, "normal", 120)
    minutes, waves, _ = zip(*runs)
    low, middle, high = quantiles(minutes)
    table = Table("A lone `normal` bot", "Median, minutes", "Quartiles", "Median wave", "Target")
    met = Table.target("4 to 10", 4 <= middle <= 10)
    table.row(f"{len(runs)} runs", middle, f"{low:.1f} to {high:.1f}", median(waves), met)
    table = Table("Among its first four upgrades", "Runs", "Mean, minutes", "Ratio to all runs", "Target")
    for upgrade in sorted({upgrade for *_, upgrades in runs for upgrade in upgrades}):
        lengths = [length for length, _, upgrades in runs if upgrade in upgrades]
        ratio = mean(lengths) / mean(minutes)
        table.row(f"`{upgrade}`", len(lengths), mean(lengths), ratio, Table.target("1.5", ratio <= 1.5))


def endless_skills(bench):
    table = Table("A lone bot", "Runs", "Median, minutes", "Longest", "Median wave")
    for skill in SKILLS:
        minutes, waves, _ = zip(*endless_runs(bench, skill, 3))
        table.row(f"`{skill}`", len(minutes), median(minutes), max(minutes), median(waves))


def slowest_month_ms(bench, dates):
    """No one puzzle can have taken longer than its month."""
    months = grouped((date // 100 for date in dates), dates).values()
    idle, *busy = (bench.cpu("test", prepare(bench, "make_puzzles", [month])) for month in ([], *months))
    return 1000 * (max(busy) - idle)


def daily(bench):
    first = datetime.date(2028 + bench.seed % 100, 1, 1)
    days = [first + datetime.timedelta(number) for number in range(365)]
    dates = [int(f"{day:%Y%m%d}") for day in days]
    wins, seconds, layouts = zip(*play(bench, "daily", [("expert", date) for date in dates]))
    solved = sum(won for (won,) in play(bench, "solution", [(date,) for date in dates]))
    table = Table(f"The daily puzzles of {first.year}", "Result", "Target")
    table.row("Different", len(set(layouts)), Table.target("365", len(set(layouts)) == 365))
    table.row("Won by the shots that they were made from", solved, Table.target("365", solved == 365))
    table.row("Solved by an `expert` bot within 5 minutes", sum(wins), "")
    table.row("Its median seconds", median(seconds), "")
    spent = slowest_month_ms(bench, dates)
    table.row("CPU ms to make the slowest month's", spent, Table.target("100 for each", spent <= 100))
