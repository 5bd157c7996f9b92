#!/usr/bin/env python3
"""Fits the chances of a win, a draw and a loss to the score and the pieces left.

    scripts/chances.py FOLDER...

The folders are matches between equal engines, all at one level. It prints that level's numbers,
and then how often each stated chance came true in games held out of the fit. `adopt.py` does this
for every level of `chances.rs`, and writes the numbers there.
A weak level's own scores mean little, so `--nodes` has its positions scored at full strength.
"""

import argparse
import json
import math
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from engines import ROOT

KNOTS = (5, 10, 24, 42)
FOLDS = 5
LARGEST_SCORE = 3000
# Neighbouring positions are much alike, so only one in so many is scored again.
STRIDE = 7
PHASES = {
    "all": range(43),
    "30 to 42": range(30, 43),
    "15 to 29": range(15, 30),
    "2 to 14": range(15),
}

# Pieces, Black's score to the nearest ten, and Black's result as 1, 0 or -1.
Samples = Counter[tuple[int, int, int]]
# The midpoint at each knot, and then the spread at each.
Curve = list[float]


def occupied(sfen: str) -> set[str]:
    squares = set()
    for rank, row in zip("abcdefghi", sfen.split()[0].replace("+", "").split("/"), strict=True):
        cells = "".join("." * int(letter) if letter.isdigit() else letter for letter in row)
        squares |= {f"{9 - index}{rank}" for index, cell in enumerate(cells) if cell != "."}
    return squares


def rescore(taishi: str, nodes: int, sfen: str, moves: list[str]) -> list[int | None]:
    """The mover's score before each move, where one is sought and it is no mate."""
    plies = range(0, len(moves), STRIDE)
    lines = "".join(f"sfen {sfen} moves {' '.join(moves[:ply])}\n" for ply in plies)
    command = [taishi, "analyse", "--nodes", str(nodes), "--format", "jsonl"]
    answers = subprocess.check_output(command, input=lines, text=True).splitlines()
    scores = dict(zip(plies, (json.loads(line)["score"] for line in answers), strict=True))
    return [scores.get(ply, {}).get("cp") for ply in range(len(moves))]


def read_games(folders: list[Path], taishi: str, nodes: int | None) -> Iterator[Samples]:
    """A game that repeats another is no new evidence, and is left out."""
    seen = set()
    for line in (line for folder in folders for line in (folder / "games.jsonl").open()):
        game = json.loads(line)
        key = (game["sfen"], *game["moves"])
        if key in seen:
            continue
        seen.add(key)
        result = {"black": 1, None: 0, "white": -1}[game["winner"]]
        squares, sign = occupied(game["sfen"]), 1 if " b " in game["sfen"] else -1
        samples: Samples = Counter()
        scores = [score and score[0] for score in game["scores"]]
        if nodes:
            scores = rescore(taishi, nodes, game["sfen"], game["moves"])
        for move, score in zip(game["moves"], scores, strict=True):
            if score is not None and abs(score) <= LARGEST_SCORE:
                samples[len(squares), round(sign * score, -1), result] += 1
            squares, sign = squares - {move[:2]} | {move[2:4]}, -sign
        yield samples


def between_knots(values: list[float], pieces: int) -> float:
    pieces = max(pieces, KNOTS[0])
    (low, start), (high, end) = next(
        pair for pair in pairwise(zip(KNOTS, values, strict=True)) if pieces <= pair[1][0]
    )
    return start + (end - start) * (pieces - low) / (high - low)


def by_pieces(curve: Curve) -> list[tuple[float, float]]:
    midpoints, spreads = curve[: len(KNOTS)], curve[len(KNOTS) :]
    return [(between_knots(midpoints, n), between_knots(spreads, n)) for n in PHASES["all"]]


def chances(midpoint: float, spread: float, score: int) -> dict[int, float]:
    win, loss = (1 / (1 + math.exp((midpoint - lead) / spread)) for lead in (score, -score))
    return {1: win, 0: 1 - win - loss, -1: loss}


def squared_error(curve: Curve, samples: Samples) -> float:
    """Likelihood would bend the whole curve to suit a few long draws at high scores."""
    shapes, total = by_pieces(curve), 0.0
    for (pieces, score, result), count in samples.items():
        stated = chances(*shapes[pieces], score)
        total += count * (
            sum(chance * chance for chance in stated.values()) - 2 * stated[result] + 1
        )
    return total


def fit(games: list[Samples], curve: Curve) -> Curve:
    """The curve that errs least, by ever smaller steps in one number at a time."""
    samples: Samples = Counter()
    for game in games:
        samples.update(game)
    least = squared_error(curve, samples)
    for step in (128, 32, 8, 2):
        before = math.inf
        while least < before:
            before = least
            for index, change in ((i, c) for i in range(len(curve)) for c in (step, -step)):
                trial = [*curve[:index], max(curve[index] + change, 10), *curve[index + 1 :]]
                if (found := squared_error(trial, samples)) < least:
                    curve, least = trial, found
    return curve


def print_check(games: list[Samples], whole: Curve) -> None:
    """Each game is judged by a curve that was fitted without it."""
    others = ([g for i, g in enumerate(games) if i % FOLDS != fold] for fold in range(FOLDS))
    shapes = [by_pieces(fit(rest, whole)) for rest in others]
    # For each row and game: the positions, the chances stated, and those that came true.
    rows: dict[tuple[str, str, int], dict[int, list[float]]] = defaultdict(dict)
    for number, game in enumerate(games):
        for (pieces, score, result), count in game.items():
            for outcome, chance in chances(*shapes[number % FOLDS][pieces], score).items():
                for phase in (name for name, counts in PHASES.items() if pieces in counts):
                    row = rows[phase, "win" if outcome else "draw", min(int(5 * chance), 4)]
                    sums = row.setdefault(number, [0, 0, 0])
                    for index, term in enumerate((1, chance, outcome == result)):
                        sums[index] += count * term
    print("\npieces    result  games  stated  true")
    for (phase, name, _), by_game in sorted(rows.items()):
        total, stated, true = (sum(column) for column in zip(*by_game.values(), strict=True))
        # A game's positions share their result, so the error is taken over games.
        error = 196 * math.hypot(*(hits - n * true / total for n, _, hits in by_game.values()))
        print(
            f"{phase:<10}{name:<7}{len(by_game):>6}{100 * stated / total:>8.1f}"
            f"{100 * true / total:>6.1f} ± {error / total:.1f}"
        )


def fit_and_check(folders: list[Path], taishi: str, nodes: int | None) -> Curve:
    games = list(read_games(folders, taishi, nodes))
    if len(games) < FOLDS:
        raise SystemExit(f"it takes at least {FOLDS} distinct games")
    curve = fit(games, [200.0] * len(KNOTS) + [100.0] * len(KNOTS))
    print(f"{len(games)} distinct games\npieces  midpoint  spread")
    for pieces in KNOTS:
        print("{:>6}{:>10.0f}{:>8.0f}".format(pieces, *by_pieces(curve)[pieces]))
    print_check(games, curve)
    return curve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--nodes", type=int, help="score the positions again, with so many nodes")
    parser.add_argument("--taishi", default=str(ROOT / "target/release/taishi"))
    arguments = parser.parse_args()
    fit_and_check(arguments.folders, arguments.taishi, arguments.nodes)


if __name__ == "__main__":
    main()
