#!/usr/bin/env python3
"""Collects positions where an engine missed an attack on its king, and tests engines on them.

    scripts/king_attacks.py collect FOLDER... > suite.txt    # it needs the package: pip install .
    scripts/king_attacks.py test PROGRAM...

A case is a position and the moves that hold it. An engine passes if it plays one of them.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from engines import ROOT, Engine, suite

SUITE = ROOT / "tests/data/king-attacks.txt"
HOLDS, LOST = -200, -450
# The loser's score falls from the one to the other within so many plies.
SUDDEN = 8
# An attack on the king is a line that starts with so many checks in so many plies.
CHECKS, ATTACK_PLIES = 2, 10
FEWEST_PIECES = 14
GLANCE_NODES, JUDGE_NODES = 100_000, 2_000_000


def last_calm_moves(folder: Path) -> Iterator[tuple[str, str]]:
    """For each sudden loss: the loser's last two moves with a good score, each after its game."""
    for game in map(json.loads, (folder / "games.jsonl").open()):
        if game["winner"]:
            first = int((game["winner"] == "black") == (" b " in game["sfen"]))
            scores = {ply: s[0] for ply, s in enumerate(game["scores"]) if s and ply % 2 == first}
            last = max((ply for ply, score in scores.items() if score > HOLDS), default=0)
            if last and any(scores.get(last + later, 0) <= LOST for later in range(SUDDEN + 1)):
                for ply in last - 2, last:
                    yield (
                        " ".join([game["sfen"], "moves", *game["moves"][:ply]]),
                        game["moves"][ply],
                    )


def collect(folders: list[Path]) -> None:
    import taishi

    def is_an_attack(board: taishi.Board, line: list[taishi.Move]) -> bool:
        board, checks = board.copy(), 0
        for ply, move in enumerate(line[:ATTACK_PLIES]):
            board.push(move)
            checks += ply % 2 == 1 and board.is_check()
        return checks >= CHECKS

    engine, suspects = taishi.Engine(), {}
    for game, name in (case for folder in folders for case in last_calm_moves(folder)):
        board, move = taishi.Board(taishi.Board(game).sfen()), taishi.Move(name)
        if sum(map(str.isalpha, board.sfen().split()[0])) >= FEWEST_PIECES:
            after = engine.analyse(f"{board.sfen()} moves {move}", nodes=GLANCE_NODES)
            holds = int(after.score) >= -LOST and engine.analyse(board, nodes=GLANCE_NODES).score
            if holds and int(holds) > HOLDS and is_an_attack(board, [move, *after.pv]):
                suspects[board.sfen()] = move
    judged = engine.analyse_many(suspects, nodes=JUDGE_NODES, multipv=500)
    for (sfen, move), answer in zip(suspects.items(), judged, strict=True):
        scores = {line.pv[0]: int(line.score) for line in answer.lines}
        if int(answer.score) > HOLDS and scores[move] <= LOST:
            # A move between the two bounds is in doubt, and gets the benefit of half of it.
            holding = [str(move) for move, score in scores.items() if 2 * score > HOLDS + LOST]
            print(f"{sfen} | {' '.join(holding)} | {move}", flush=True)


def test(programs: list[str]) -> None:
    cases = suite(SUITE)
    for program in programs:
        with Engine(program) as engine:
            for nodes in 1_000, 4_000, 16_000, 64_000:
                passed = 0
                for sfen, holding, _ in cases:
                    request = f"usinewgame\nposition sfen {sfen}\ngo nodes {nodes}"
                    passed += engine.ask(request, "bestmove")[-1].split()[1] in holding.split()
                print(f"{program}, {nodes} nodes: {passed} of {len(cases)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("collect").add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    commands.add_parser("test").add_argument("programs", nargs="+", metavar="PROGRAM")
    arguments = parser.parse_args()
    if arguments.command == "collect":
        collect(arguments.folders)
    else:
        test(arguments.programs)


if __name__ == "__main__":
    main()
