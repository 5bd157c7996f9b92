#!/usr/bin/env python3
"""Makes a network the built-in one, and renews all that depends on it.

    scripts/adopt.py NETWORK FOLDER

It rebuilds the opening book, refits the chances of a win, and checks that each level of skill still
beats the one below. That takes about an hour on two cores. FOLDER keeps the work, so after an
interruption the same command carries on.
"""

import argparse
import hashlib
import os
import re
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import chances
from engines import ROOT
from self_matches import Matches, at_level, margin, print_heading, print_row

NETWORK = ROOT / "crates/taishi-nnue/networks/taishi.nnue"
BOOK = ROOT / "crates/taishi-engine/books/taishi.db"
CHANCES = ROOT / "crates/taishi-search/src/chances.rs"
OPENINGS = ROOT / "tests/data/openings.txt"

BOOK_POSITIONS = 2_500
# The games for each row of `chances.rs` but the last, which is for full strength.
GAMES_BY_LEVEL = {2: 800, 6: 800, 10: 600, 14: 200}
RESCORING_NODES = 10_000
# The high levels are slow, so only every other one plays, in fewer games.
LADDER = [*range(1, 12), 13, 15, 17, 19]
LAST_QUICK_LEVEL = 11
LENGTH = ["--max-plies", "400"]


def build() -> str:
    subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    return str(Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release/taishi")


def rebuild_book(matches: Matches) -> None:
    book = matches.folder / BOOK.name
    matches.output("book", "deepen", book, "--positions", BOOK_POSITIONS)
    shutil.copyfile(book, BOOK)


def play_at_full_strength(matches: Matches) -> list[Path]:
    """Even games seldom have a clear lead on a full board, so in some one side starts ahead."""
    flags = ["--resign", "score=1000 twosided=true", "--draw", *LENGTH]
    engine = f'nodes=20000 option.USI_OwnBook=true option.BookMargin=10 option.BookFile="{BOOK}"'
    even = matches.play("own", engine, engine, 900, "--openings", "startpos", *flags)

    starts = matches.folder / "ahead.txt"
    if not starts.exists():
        leads = ["--min-score", 50, "--max-score", 250]
        matches.output("openings", *leads, "--count", 300, "--seed", 1, "--out", starts)
    engine = "nodes=20000"
    ahead = matches.play("ahead", engine, engine, 300, "--openings", starts, "--no-swap", *flags)
    return [even, ahead]


def write_table(name: str, rows: list[list[float]]) -> None:
    lines = "".join(f"    {row},\n" for row in rows)
    table = re.compile(rf"(const {name}: .* = \[\n)(?:    \[.*\n)+")
    source, found = table.subn(lambda head: head[1] + lines, CHANCES.read_text())
    if found != 1:
        raise SystemExit(f"{CHANCES} has no table {name}")
    CHANCES.write_text(source)


def refit_chances(matches: Matches) -> None:
    curves = []
    for level, games in GAMES_BY_LEVEL.items():
        print(f"\nLevel {level}", flush=True)
        engine = at_level(level)
        match = matches.play(f"level-{level}", engine, engine, games, "--seed", level, *LENGTH)
        curves.append(chances.fit_and_check([match], matches.program, RESCORING_NODES))
    print("\nFull strength", flush=True)
    curves.append(chances.fit_and_check(play_at_full_strength(matches), matches.program, None))
    knots = len(chances.KNOTS)
    write_table("MIDPOINTS", [[float(it) for it in curve[:knots]] for curve in curves])
    write_table("SPREADS", [[float(it) for it in curve[knots:]] for curve in curves])


def check_levels(matches: Matches) -> None:
    print_heading("Levels", "Games", "Elo")
    doubtful = []
    for lower, higher in pairwise(LADDER):
        games = 200 if higher <= LAST_QUICK_LEVEL else 60
        name = f"{higher}-over-{lower}"
        flags = ["--openings", OPENINGS, *LENGTH]
        result = matches.result(
            matches.play(name, at_level(higher), at_level(lower), games, *flags)
        )
        print_row(
            f"{higher} over {lower}", games, f"{result['elo']:.0f} ± {margin(result, 'elo'):.0f}"
        )
        if result["elo_interval"][0] <= 0:
            doubtful.append(name)
    if doubtful:
        raise SystemExit(f"the higher level is not clearly stronger in {', '.join(doubtful)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("network", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    network = arguments.network.read_bytes()
    # Each network has its own folder, so that none takes over another's book or games.
    folder = arguments.folder / hashlib.sha256(network).hexdigest()[:8]
    folder.mkdir(parents=True, exist_ok=True)
    if NETWORK.read_bytes() != network:
        NETWORK.write_bytes(network)

    matches = Matches(str(folder / "taishi"), folder, os.cpu_count() or 1)
    # The folder keeps a copy, so that a run which is resumed plays on with the same program.
    if not Path(matches.program).exists():
        shutil.copy(build(), matches.program)
    rebuild_book(matches)
    refit_chances(matches)
    check_levels(matches)
    print("\nPin this count in tests/engine/usi.rs:", matches.output("bench").splitlines()[-1])


if __name__ == "__main__":
    main()
