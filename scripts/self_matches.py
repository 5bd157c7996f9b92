"""Plays and counts the matches that the other scripts need."""

import argparse
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engines import ROOT

# Four random plies make the games differ, and leave the set-up much as it was.
OPENING_PLIES = 4


def argument_parser(description: str, games: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("folder", type=Path, help="keeps the games, so that a run can be resumed")
    parser.add_argument("--games", type=int, default=games, help="games in each match")
    parser.add_argument("--concurrency", type=int, default=2)
    parser.add_argument("--taishi", default=str(ROOT / "target/release/taishi"))
    return parser


@dataclass(frozen=True)
class Matches:
    """A folder of matches between settings of one Taishi."""

    program: str
    folder: Path
    concurrency: int

    def output(self, *arguments: object) -> str:
        ran = subprocess.run(
            [self.program, *map(str, arguments)], capture_output=True, text=True, check=False
        )
        if ran.returncode != 0:
            raise SystemExit(ran.stderr)
        return ran.stdout

    def openings(self, name: str, start: str, count: int) -> Path:
        """A file of openings from a position or a handicap. The same call gives the same file."""
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / f"{name}.txt"
        if not path.exists():
            flags = ["--starts", start, "--plies", OPENING_PLIES, "--count", count, "--seed", 1]
            self.output("openings", *flags, "--out", path)
        return path

    def play(self, name: str, first: str, second: str, games: int, *flags: object) -> Path:
        """Plays the games of a match that its folder still lacks, and gives that folder."""
        match = self.folder / name
        engines = ["--engine", f"name=first {first}", "--engine", f"name=second {second}"]
        how = ["--each", "option.USI_Hash=1", "--concurrency", self.concurrency]
        self.output("match", *engines, *how, "--games", games, *flags, "--out", match)
        return match

    def result(self, match: Path) -> dict[str, Any]:
        """The first engine's result against the second."""
        answer: dict[str, Any] = json.loads(self.output("report", match, "--json"))["pairings"][0]
        return answer

    def statistics(self, match: Path, *flags: object) -> dict[str, Any]:
        answer: dict[str, Any] = json.loads(self.output("stats", match, "--format", "json", *flags))
        return answer


def at_level(level: int) -> str:
    # A level has its own limit on nodes, which is far below this one.
    return f"option.Skill={level} nodes=1000000"


def margin(statistics: dict[str, Any], field: str) -> float:
    """Half the width of the 95% interval that `stats` gives for a field."""
    low, high = statistics[f"{field}_interval"]
    return float(high - low) / 2


def percent(statistics: dict[str, Any], field: str) -> str:
    return f"{100 * statistics[field]:.1f} ± {100 * margin(statistics, field):.1f}%"


def print_heading(*columns: str) -> None:
    """Starts a table in Markdown, as the findings have it."""
    print()
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
