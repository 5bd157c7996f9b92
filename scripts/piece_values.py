#!/usr/bin/env python3
"""Finds what each piece is worth to the engine, by changing one at a time in even positions.

    scripts/piece_values.py SOURCE...

Each game gives one quiet position. A piece of the side to move is taken off, or promoted, and the
worth is the change in the score of a search.
"""

import argparse
import json
import random
import re
import statistics
import subprocess

from engines import ROOT

NAMES = {
    "P": "pawn",
    "L": "lance",
    "N": "knight",
    "S": "silver",
    "G": "gold",
    "E": "elephant",
    "B": "bishop",
    "R": "rook",
}
PROMOTED = {"P": "promoted pawn", "B": "horse", "R": "dragon", "E": "prince"}
PHASES = {"30 to 42 pieces": range(30, 43), "10 to 20 pieces": range(10, 21)}
EVEN = 100


def taishi(program: str, arguments: list[str], lines: list[str]) -> list[str]:
    ran = subprocess.run(
        [program, *arguments], input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True
    )
    return ran.stdout.splitlines()


def cells_of(sfen: str) -> list[str]:
    board = re.sub(r"\d", lambda gap: "." * int(gap[0]), sfen.split()[0])
    return re.findall(r"\+?[^+]", board)


def changed(sfen: str, letter: str, prefix: str | None, rng: random.Random) -> str | None:
    """One of the mover's pieces gets the prefix, or with none is taken off. It may lack one."""
    cells, side = cells_of(sfen), sfen.split()[1]
    symbol = letter if side == "b" else letter.lower()
    places = [index for index, cell in enumerate(cells) if cell == symbol]
    if not places:
        return None
    cells[rng.choice(places)] = prefix + symbol if prefix else "."
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), "".join(cells)) + f" {side} - 1"


class Judge:
    def __init__(self, program: str, nodes: int) -> None:
        self.program, self.nodes = program, nodes

    def quiet_scores(self, positions: list[str]) -> list[int | None]:
        """None where the best move takes a piece, or a mate is seen."""
        arguments = ["analyse", "--nodes", str(self.nodes), "--format", "jsonl"]
        scores = []
        for answer in map(json.loads, taishi(self.program, arguments, positions)):
            move, cells = answer["bestmove"], cells_of(answer["sfen"])
            is_quiet = move and cells[10 * (ord(move[3]) - ord("a")) + 9 - int(move[2])] == "."
            scores.append(answer["score"].get("cp") if is_quiet else None)
        return scores

    def changes(self, even: dict[str, int], letter: str, prefix: str | None) -> list[int]:
        rng = random.Random(1)
        pairs = [
            (new, old) for sfen, old in even.items() if (new := changed(sfen, letter, prefix, rng))
        ]
        scores = self.quiet_scores([new for new, _ in pairs])
        return [new - old for new, (_, old) in zip(scores, pairs, strict=True) if new is not None]


def mean_text(changes: list[int]) -> str:
    if len(changes) < 2:
        return "-"
    error = 1.96 * statistics.stdev(changes) / len(changes) ** 0.5
    return f"{statistics.mean(changes):.0f} ± {error:.0f} ({len(changes)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sources", nargs="+", metavar="SOURCE")
    parser.add_argument("--taishi", default=str(ROOT / "target/release/taishi"))
    parser.add_argument("--nodes", type=int, default=5_000)
    arguments = parser.parse_args()
    judge, rng = Judge(arguments.taishi, arguments.nodes), random.Random(1)
    lines = sorted(set(taishi(judge.program, ["convert", "--to", "usi", *arguments.sources], [])))
    games = [taishi(judge.program, ["convert", "--to", "sfen", "--every-ply"], [g]) for g in lines]

    for phase, pieces in PHASES.items():
        fitting = [
            [s for s in game if sum(map(str.isalpha, s.split()[0])) in pieces] for game in games
        ]
        chosen = sorted({rng.choice(positions) for positions in fitting if positions})
        scores = zip(chosen, judge.quiet_scores(chosen), strict=True)
        even = {sfen: score for sfen, score in scores if score is not None and abs(score) <= EVEN}
        print(f"{phase}: points, with the 95% interval and the positions")
        for letter, name in NAMES.items():
            losses = [-change for change in judge.changes(even, letter, None)]
            print(f"  {name:<32}{mean_text(losses)}")
        for letter, name in PROMOTED.items():
            gains = judge.changes(even, letter, "+")
            print(f"  {name + ' over ' + NAMES[letter]:<32}{mean_text(gains)}")


if __name__ == "__main__":
    main()
