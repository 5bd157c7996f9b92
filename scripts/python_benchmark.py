#!/usr/bin/env python3
"""Measures the Python package beside cshogi and the command line, on a quiet machine.

cargo build --release
pip install . cshogi numpy
scripts/python_benchmark.py
"""

import pickle
import subprocess
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import cshogi
import numpy as np
import taishi
from engines import ROOT

BINARY = ROOT / "target/release/taishi"
OPENINGS = ROOT / "tests/data/openings.txt"
POSITIONS = 400
NODES = 5_000
ROUNDS = 5
TASK_NODES = 200
PLANE_CALLS = 100_000
OWN_FILES: dict[str, Any] = {
    "network": ROOT / "crates/taishi-nnue/networks/taishi.nnue",
    "tables": ROOT / "crates/taishi-tablebase/built-in",
    "book": ROOT / "crates/taishi-engine/books/taishi.db",
}


def perft(board: Any, depth: int) -> int:
    """It makes every move, the last included."""
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += perft(board, depth - 1) if depth > 1 else 1
        board.pop()
    return leaves


def counting_perft(board: Any, depth: int) -> int:
    """It counts the last moves without making them, as perft usually does."""
    if depth == 1:
        return len(board.legal_moves)
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += counting_perft(board, depth - 1)
        board.pop()
    return leaves


def compare(name: str, ours: Callable[[], int], theirs: Callable[[], int]) -> None:
    """Prints the best rates of a few rounds, in which the two take turns."""

    def rate(work: Callable[[], int]) -> float:
        started = time.perf_counter()
        return work() / (time.perf_counter() - started)

    rounds = [(rate(ours), rate(theirs)) for _ in range(ROUNDS)]
    first, second = (max(rates) for rates in zip(*rounds, strict=True))
    print(f"{name}: {first:,.0f} against {second:,.0f} a second, {first / second:.2f}x")


def compare_planes() -> None:
    """cshogi fills an array that its caller makes, with 28 planes to Taishi's 32."""
    board = taishi.Board()
    peer_board = cshogi.Board()

    def ours() -> int:
        for _ in range(PLANE_CALLS):
            board.planes()
        return PLANE_CALLS

    def theirs() -> int:
        for _ in range(PLANE_CALLS):
            peer_board.piece_planes(np.zeros((28, 9, 9), np.float32))
        return PLANE_CALLS

    compare("planes, against cshogi", ours, theirs)


def compare_unpickled(name: str, engine: taishi.Engine, lines: list[str]) -> None:
    """Measures what a pool's worker pays for unpickling the engine before each small task."""
    pickled = pickle.dumps(engine)
    compare(
        f"tasks of an engine with {name} ({len(pickled)} bytes), unpickled against kept",
        lambda: len([pickle.loads(pickled).analyse(line, nodes=TASK_NODES) for line in lines]),
        lambda: len([engine.analyse(line, nodes=TASK_NODES) for line in lines]),
    )


def main() -> None:
    for walk, depth in (perft, 4), (counting_perft, 5):
        ours, theirs = (partial(walk, board, depth) for board in (taishi.Board(), cshogi.Board()))
        compare(f"{walk.__name__} {depth}, against cshogi", ours, theirs)
    compare_planes()
    lines = [line for line in OPENINGS.read_text().splitlines() if line[0] != "#"][:POSITIONS]

    def by_command() -> int:
        command = [str(BINARY), "analyse", "--nodes", str(NODES), "--format", "json"]
        return subprocess.check_output(command, input="\n".join(lines), text=True).count("\n")

    compare(
        "positions, against taishi analyse",
        lambda: len(list(taishi.Engine().analyse_many(lines, nodes=NODES))),
        by_command,
    )
    for name, files in ("built-in files", {}), ("its own files", OWN_FILES):
        compare_unpickled(name, taishi.Engine(**files), lines)


if __name__ == "__main__":
    main()
