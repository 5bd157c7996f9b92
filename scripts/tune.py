#!/usr/bin/env python3
"""Tunes the search's numbers by SPSA, and prints the result as lines for params.rs.

A build with the feature `tune` makes each of them an option. Each round moves every one a step up
or down at random, plays that against its opposite with `taishi match`, and shifts them all towards
the winner. The same command carries on after an interruption. Confirm the result with a match.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from engines import ROOT, Engine

TUNABLE = re.compile(r"info string tunable (\w+) value (-?\d+) step (\d+)")
GAMES_IN_A_ROUND = 4
# What one more win than losses moves a number by, in its steps, in the first round and the last.
FIRST_RATE, LAST_RATE = 0.016, 0.002

Values = dict[str, float]


def build_adjustable(folder: Path) -> Path:
    target = folder / "target"
    command = ["cargo", "build", "--release", "--features", "tune", "--target-dir", str(target)]
    subprocess.run(command, cwd=ROOT, check=True)
    return target / "release/taishi"


def tunables(program: Path) -> list[tuple[str, str, str]]:
    """Each number's name, value and step."""
    with Engine(str(program)) as engine:
        return TUNABLE.findall("\n".join(engine.ask("usi", "usiok")))


def lead(program: Path, sides: list[dict[str, int]], limit: str, seed: int) -> int:
    """Plays one round, and gives the first side's wins less its losses."""
    command = [str(program), "match", "--json", "--seed", str(seed), "--max-plies", "300"]
    command += ["--games", str(GAMES_IN_A_ROUND), "--each", f"{limit} option.USI_Hash=2"]
    command += ["--resign", "score=600 twosided=true", "--draw", "score=25"]
    for values in sides:
        options = (f"option.{name}={value}" for name, value in values.items())
        command += ["--engine", " ".join(options)]
    played = subprocess.run(command, capture_output=True, text=True)
    if played.returncode != 0:
        sys.exit(f"round {seed}: {played.stderr}")
    summary = json.loads(played.stdout)
    # Losing on time is a fair verdict on a clock's numbers. Any other fault is a bug.
    if any(kinds.keys() - {"time forfeit"} for kinds in summary["faults"].values()):
        sys.exit(f"round {seed}: {summary['faults']} with {sides}")
    return int(summary["wins"] - summary["losses"])


def read_log(path: Path) -> tuple[int, Values]:
    """How many rounds were played, and the values after the last.

    >>> played, values = read_log(ROOT / "tests/data/v1/rounds.jsonl")
    >>> played, len(values), round(values["CORRECTION_GRAIN"])
    (2, 39, 157)
    """
    played, values = 0, {}
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            if entry["version"] != 1:
                sys.exit(f"{path}, line {number}: the version is {entry['version']!r}, not 1")
            values = {name: float(value) for name, value in dict(entry["values"]).items()}
        except (ValueError, KeyError, TypeError):
            sys.exit(f"{path}, line {number}: it is not a round. Delete that line to resume")
        played += 1
    return played, values


class Tuning:
    """The values so far, kept in a log with a line for each round."""

    def __init__(self, folder: Path, only: str, limit: str, rounds: int) -> None:
        self.program = build_adjustable(folder)
        chosen = [each for each in tunables(self.program) if re.match(only, each[0], re.IGNORECASE)]
        if not chosen:
            sys.exit(f"no number's name starts with '{only}'")
        self.values = {name.upper(): float(value) for name, value, _ in chosen}
        self.steps = {name.upper(): int(step) for name, _, step in chosen}
        self.log, self.limit, self.rounds = folder / "rounds.jsonl", limit, rounds
        self.lock = threading.Lock()
        self.played, logged = read_log(self.log) if self.log.exists() else (0, {})
        self.values = {name: logged.get(name, value) for name, value in self.values.items()}

    def play_round(self, number: int) -> None:
        rng = random.Random(number)
        shift = {name: rng.choice((-step, step)) for name, step in self.steps.items()}
        # Rounding at random lets a small integer feel the fraction that it has gathered.
        centre = {name: value + rng.random() for name, value in self.values.items()}
        sides = [
            {name: int((centre[name] + sign * shift[name]) // 1) for name in shift}
            for sign in (1, -1)
        ]
        result = lead(self.program, sides, self.limit, number)
        rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * number / self.rounds
        with self.lock, self.log.open("a") as log:
            self.values = {
                name: value + rate * result * shift[name] for name, value in self.values.items()
            }
            print(json.dumps({"version": 1, "lead": result, "values": self.values}), file=log)
            print(f"\rRound {number + 1} of {self.rounds}", end="", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep the build and the log")
    parser.add_argument(
        "--only",
        default="(?!clock_)",
        help="a pattern for the names to tune. The default leaves out clock_, which needs a clock",
    )
    parser.add_argument("--games", type=int, default=40_000)
    parser.add_argument("--limit", default="nodes=5000", help="as for `taishi match --each`")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    rounds = arguments.games // GAMES_IN_A_ROUND
    tuning = Tuning(arguments.folder.resolve(), arguments.only, arguments.limit, rounds)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        list(pool.map(tuning.play_round, range(tuning.played, rounds)))
    print(file=sys.stderr)
    for name, value in tuning.values.items():
        print(f"{name.lower()} = {round(value):_}, step {tuning.steps[name]:_};")


if __name__ == "__main__":
    main()
