"""What only the library can time: `cargo bench --bench engine`, beside LÖVE."""

from .harness import Table, cargo, peer


def frames(_):
    output = cargo("bench", "--locked", "--bench", "engine", under=("xvfb-run", "-a"))
    table = Table("Measure", "Unit", "Bicho Hunt", "LÖVE", "Ratio", "Target")
    for name, value, unit in (line.split("\t") for line in output.splitlines() if line.count("\t") == 2):
        kind, _, count = name.partition("_")
        if kind == "sprites" and count.isdigit():
            table.row(f"`{name}`", unit, *Table.beside(float(value), peer("love_sprites.sh", count), 4))
        else:
            table.row(f"`{name}`", unit, float(value), "", "", "")
