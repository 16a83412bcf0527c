#!/usr/bin/env python3
"""Turns `cargo metadata`, on standard input, into the licences of the libraries and fonts that the programs hold."""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMMON = Path("/usr/share/common-licenses")
LICENCE_FILE = re.compile(r"(licen[cs]e|copying|copyright|notice|unlicense)", re.IGNORECASE)

# Embedded fonts, which the licence file of their crate does not cover.
FONTS = {
    "epaint_default_fonts": """\
It embeds the fonts Ubuntu Light (copyright 2011 Canonical Ltd., Ubuntu Font Licence 1.0), Noto Emoji (copyright 2013
Google Inc., SIL Open Font License 1.1), Hack and emoji-icon-font. Their licences are among those below.""",
    "ggez": """\
It embeds the font Liberation Mono 1.04 (copyright 2007 Ascender Corporation; LIBERATION is a trademark of Red Hat,
Inc.), unchanged, under the GNU General Public License version 2 with the Liberation font exceptions. The font's
source and its whole licence are at https://pagure.io/liberation-fonts/.""",
}

# For a crate that names its licence and does not include it. Of a choice, the first of these is taken.
STANDARD = {
    "Apache-2.0": lambda: read(ROOT / "LICENSE-APACHE"),
    "MIT": lambda: re.sub(
        r"Copyright .*", "Copyright (c) the authors named above", read(ROOT / "LICENSE-MIT"), count=1
    ),
    "MPL-2.0": lambda: read(COMMON / "MPL-2.0"),
    "CC0-1.0": lambda: read(COMMON / "CC0-1.0"),
}


def read(path):
    return path.read_text(encoding="utf-8", errors="replace").strip()


def linked(metadata):
    """The packages that end up in the programs: no test's, build script's or macro's."""
    packages = {package["id"]: package for package in metadata["packages"]}
    nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}
    found, waiting = set(), [metadata["resolve"]["root"]]
    while waiting:
        for dependency in nodes[waiting.pop()]["deps"]:
            package = packages[dependency["pkg"]]
            # A crate of C or C++ sources, such as Luau's, is a build script's dependency and is linked all the same.
            normal = package["name"].endswith("-src") or any(use["kind"] is None for use in dependency["dep_kinds"])
            macro = any("proc-macro" in target["kind"] for target in package["targets"])
            if normal and not macro and package["id"] not in found:
                found.add(package["id"])
                waiting.append(package["id"])
    return sorted((packages[key] for key in found), key=lambda package: (package["name"], package["version"]))


def texts(package):
    folder = Path(package["manifest_path"]).parent
    named = [path for path in folder.iterdir() if LICENCE_FILE.match(path.name)]
    files = [inner for path in named for inner in ([path] if path.is_file() else path.iterdir())]
    own = [read(path) for path in sorted(files) if path.is_file()]
    if not own:
        offered = re.findall(r"[\w.-]+", package["license"] or "")
        own = [text() for name, text in STANDARD.items() if name in offered][:1]
    if not own:
        sys.exit(f"error: {package['name']} has no licence file, and {__file__} has no text for {package['license']}")
    fonts = [COMMON / "GPL-2"] if package["name"] == "ggez" else sorted(folder.glob("fonts/*.txt"))
    return own + [read(path) for path in fonts]


def main():
    users = defaultdict(list)
    print("Bicho Hunt holds Rust's standard library (MIT OR Apache-2.0) and the libraries below.")
    print("The source of each is the crate of that name and version.\n")
    for package in linked(json.load(sys.stdin)):
        title = f"{package['name']} {package['version']}"
        print(f"{title}: {package['license'] or 'see below'}")
        for line in package["authors"] + [package["repository"]] + FONTS.get(package["name"], "").splitlines():
            if line:
                print(f"    {line}")
        for text in texts(package):
            users[text].append(title)
    for text, titles in users.items():
        print(f"\n{'=' * 80}\nFor {', '.join(titles)}:\n\n{text}")


main()
