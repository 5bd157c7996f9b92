#!/usr/bin/env python3
"""Counts the long wins that Taishi proves, and those that Fairy-Stockfish announces, in each time.

    FAIRY_STOCKFISH=/path/to/stockfish scripts/long_mates.py

Each engine has one thread for a position. A win that is found in a short time counts for the
longer ones too.
"""

import argparse
import json
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from engines import ROOT, Engine, suite

SUITE = ROOT / "crates/taishi-search/tests/data/long-mates.txt"


def unproved(taishi: str, positions: list[str], seconds: int) -> list[str]:
    if not positions:
        return []
    command = [taishi, "mate", "--movetime", str(1000 * seconds), "--format", "jsonl"]
    answers = subprocess.check_output(command, input="\n".join(positions), text=True).splitlines()
    results = [json.loads(answer)["result"] for answer in answers]
    return [sfen for sfen, it in zip(positions, results, strict=True) if it not in ("mate", "win")]


def time_to_announce(peer: str, position: str, seconds: int) -> float:
    with Engine(peer) as engine:
        engine.send(f"position sfen {position}\ngo movetime {1000 * seconds}")
        started = time.monotonic()
        while not re.search(r"score mate [1-9]|^bestmove", line := engine.line()):
            pass
        return float("inf") if line.startswith("bestmove") else time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, nargs="+", default=[1, 5, 30])
    parser.add_argument("--taishi", default=str(ROOT / "target/release/taishi"))
    arguments = parser.parse_args()
    if not (peer := os.environ.get("FAIRY_STOCKFISH")):
        parser.error("set FAIRY_STOCKFISH to the path of Fairy-Stockfish")
    left = positions = [case[0] for case in suite(SUITE)]
    longest = max(arguments.seconds)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        theirs = list(pool.map(lambda sfen: time_to_announce(peer, sfen, longest), positions))
    for seconds in sorted(arguments.seconds):
        left = unproved(arguments.taishi, left, seconds)
        proved, announced = len(positions) - len(left), sum(spent <= seconds for spent in theirs)
        print(f"{seconds:3} s: {proved} proved and {announced} announced, of {len(positions)}")


if __name__ == "__main__":
    main()
