#!/usr/bin/env python3
"""Plays random games, and compares Taishi's UCI moves and FENs with pyffish's at every ply.

Taishi must also read each game back from every notation that pyffish writes.
"""

import argparse
import random
import subprocess

import pyffish
from engines import ROOT, Engine

VARIANT = "shoshogi"
MAX_PLIES = 400
NOTATIONS = ("SAN", "LAN", "SHOGI_HODGES", "SHOGI_HODGES_NUMBER", "SHOGI_HOSKING")


def without_move_counter(fen: str) -> list[str]:
    """No rule of this game counts reversible moves, so Taishi does not."""
    fields = fen.split()
    return [*fields[:2], fields[-1]]


def check_notations(taishi: str, moves: list[str]) -> None:
    def read(text: str) -> bytes:
        return subprocess.check_output([taishi, "convert", "--to", "usi"], input=text.encode())

    played = read(" ".join(["startpos", "moves", *moves]))
    for name in NOTATIONS:
        notation = getattr(pyffish, f"NOTATION_{name}")
        names = pyffish.get_san_moves(VARIANT, pyffish.start_fen(VARIANT), moves, False, notation)
        text = f'[Variant "Shoshogi"]\n\n{" ".join(names)} *\n'
        if read(text) != played:
            raise SystemExit(f"This game in {name} is misread:\n{text}")


def check_game(engine: Engine, taishi: str, rng: random.Random) -> list[str]:
    """Returns the FENs that were checked."""
    fen = pyffish.start_fen(VARIANT)
    position, fens, moves = "startpos", [], []
    for _ in range(MAX_PLIES):
        lines = engine.ask(f"position {position}\nd\ngo perft 1", "Nodes searched")
        shown = next(line[5:] for line in lines if line.startswith("Fen: "))
        ours = sorted(line[:-3] for line in lines if line.endswith(": 1") and line[0].islower())
        theirs = sorted(pyffish.legal_moves(VARIANT, fen, []))
        if ours != theirs or without_move_counter(shown) != without_move_counter(fen):
            raise SystemExit(
                f"position {position}\nTaishi: {shown} {ours}\npyffish: {fen} {theirs}"
            )
        fens.append(fen)
        if not theirs:
            break
        # Random play seldom promotes, and the rules differ most around the prince.
        move = rng.choice(theirs + 5 * [move for move in theirs if move.endswith("+")])
        position, fen = f"fen {fen} moves {move}", pyffish.get_fen(VARIANT, fen, [move])
        moves.append(move)
    check_notations(taishi, moves)
    return fens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--taishi", default=str(ROOT / "target/release/taishi"))
    arguments = parser.parse_args()
    rng, taishi = random.Random(arguments.seed), arguments.taishi
    with Engine(taishi, "uci") as engine:
        fens = [fen for _ in range(arguments.games) for fen in check_game(engine, taishi, rng)]
    princes = sum("+e" in fen.lower() for fen in fens)
    print(f"{len(fens)} positions agree with pyffish, {princes} of them with a prince")


if __name__ == "__main__":
    main()
