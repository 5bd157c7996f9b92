#!/usr/bin/env python3
"""Measures making and using the tables of solved endings, on a quiet machine.

cargo build --release
scripts/tables_benchmark.py FOLDER KGGvKG K+RvKGG

What FOLDER lacks is built and timed: all tables of up to four pieces, and then the endings named.
"""

import argparse
import os
import subprocess
import time
from pathlib import Path

from engines import ROOT, Engine

ENDINGS = ROOT / "tests/data/endings.txt"
POSITIONS = 24
MOVETIME = 500


def build(taishi: str, folder: Path, *endings: str) -> None:
    def size() -> int:
        return sum(path.stat().st_size for path in folder.glob("*.table"))

    before, started = size(), time.perf_counter()
    command = [taishi, "tables", "build", str(folder), *endings]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    if size() > before:
        seconds, megabytes = time.perf_counter() - started, (size() - before) / 1e6
        name, memory = " ".join(endings) or "up to four pieces", usage.ru_maxrss / 1e3
        print(f"{name}: {seconds:.0f} s, {memory:.0f} MB of memory, {megabytes:.0f} MB on disk")


def speed(engine: Engine, sfen: str) -> tuple[int, int, int]:
    """The nodes, the milliseconds and the hits of one search from a clean slate."""
    engine.ask("usinewgame\nisready", "readyok")
    words = engine.ask(f"position sfen {sfen}\ngo movetime {MOVETIME}", "bestmove")[-2].split()
    fields = dict(zip(words, words[1:], strict=False))
    return int(fields["nodes"]), int(fields["time"]), int(fields.get("tbhits", 0))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("endings", nargs="*")
    parser.add_argument("--taishi", default=str(ROOT / "target/release/taishi"))
    arguments = parser.parse_args()
    build(arguments.taishi, arguments.folder)
    for ending in arguments.endings:
        build(arguments.taishi, arguments.folder, ending)

    sfens = [line for line in ENDINGS.read_text().splitlines() if line[0] != "#"][:POSITIONS]
    with Engine(arguments.taishi) as plain, Engine(arguments.taishi) as solved:
        solved.send(f"setoption name TablePath value {arguments.folder}")
        # They take turns, so that a change in the machine's speed touches both.
        searches = [(speed(plain, sfen), speed(solved, sfen)) for sfen in sfens]
    without, with_them = (
        [sum(column) for column in zip(*side, strict=True)] for side in zip(*searches, strict=True)
    )
    ratio = (with_them[0] / with_them[1]) / (without[0] / without[1])
    hits = with_them[2] / with_them[0]
    print(
        f"search with tables over without: {ratio:.0%} of the speed, {hits:.1%} of nodes are hits"
    )


if __name__ == "__main__":
    main()
