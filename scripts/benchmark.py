#!/usr/bin/env python3
"""Measures Taishi beside Fairy-Stockfish, on a quiet machine, and prints the ratios.

cargo build --release
FAIRY_STOCKFISH=/path/to/stockfish scripts/benchmark.py
"""

import argparse
import os
import re
import statistics
import subprocess
import time
from pathlib import Path

from engines import ROOT, Engine, suite
from growth import costs

POSITIONS = (ROOT / "crates/taishi-engine/src/bench-positions.txt").read_text().splitlines()
MIDDLEGAMES = [sfen for sfen in POSITIONS[1:] if sum(map(str.isalpha, sfen)) > 30]
MATES = ROOT / "crates/taishi-search/tests/data/mates.txt"
HASH = 64
MOVETIME = 500


def row(measure: str, ours: float, theirs: float, unit: str) -> None:
    print(
        f"{measure:<36}{ours:>10.2f}{theirs:>10.2f}  {unit:<10}{ours / theirs:>8.3g}x", flush=True
    )


def perft(program: str, positions: list[str], depth: int) -> tuple[int, float]:
    """The leaves, and millions of them a second."""
    with Engine(program) as engine:
        # The presets differ in a few moves, and both engines must count the same tree.
        if engine.has_presets:
            engine.send("setoption name Rules value fairy-stockfish")
        started = time.perf_counter()
        answers = [
            engine.ask(f"position sfen {sfen}\ngo perft {depth}", "Nodes searched")
            for sfen in positions
        ]
        leaves = sum(int(answer[-1].split()[-1]) for answer in answers)
        return leaves, leaves / (time.perf_counter() - started) / 1e6


def plain_perft(taishi: str, positions: list[str], depth: int) -> tuple[int, float]:
    """The same, with every move above the last ply made, as the peer does. Launches count."""
    command = [taishi, "perft", str(depth), "--plain", "--rules", "fairy-stockfish", "--sfen"]
    started = time.perf_counter()
    answers = [
        subprocess.run([*command, sfen], check=True, capture_output=True) for sfen in positions
    ]
    leaves = sum(int(answer.stdout.split()[-1]) for answer in answers)
    return leaves, leaves / (time.perf_counter() - started) / 1e6


def load_peer_network(peer: Engine, network: Path) -> None:
    """Fairy-Stockfish silently ignores a network whose name does not start with the variant's."""
    peer.send(f"setoption name EvalFile value {network.resolve()}")
    lines = peer.ask("position startpos\ngo depth 1", "bestmove")
    if not any("NNUE evaluation using" in line for line in lines):
        raise SystemExit(f"the peer does not use {network}. Its name must start with shoshogi")


def search(program: str, threads: int, peer_network: Path | None = None) -> tuple[float, float]:
    """Millions of nodes a second, and the peak resident memory in MB where Linux tells it."""
    nodes = milliseconds = 0
    with Engine(program, Threads=threads, USI_Hash=HASH) as engine:
        if peer_network:
            load_peer_network(engine, peer_network)
        for sfen in POSITIONS:
            lines = engine.ask(f"position sfen {sfen}\ngo movetime {MOVETIME}", "bestmove")
            counted, spent = re.findall(r" nodes (\d+) .* time (\d+)", "\n".join(lines))[-1]
            nodes, milliseconds = nodes + int(counted), milliseconds + int(spent)
        status = Path(f"/proc/{engine.process.pid}/status")
        peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return nodes / milliseconds / 1e3, int(peak[1]) / 1024 if peak else float("nan")


def start_up(program: str) -> float:
    """The median milliseconds from launch to readyok."""

    def once() -> float:
        started = time.perf_counter()
        with Engine(program):
            return 1e3 * (time.perf_counter() - started)

    return statistics.median(once() for _ in range(9))


def our_mates(taishi: str) -> float:
    """The milliseconds to prove every mate of the suite, launch included."""
    started = time.perf_counter()
    command = [taishi, "mate", "--jobs", "1", str(MATES)]
    subprocess.run(command, check=True, capture_output=True)
    return 1e3 * (time.perf_counter() - started)


def their_mates(peer: str) -> float:
    """The milliseconds until it announces any mate, in each position where it does within 1 s."""
    total = 0.0
    with Engine(peer) as engine:
        for sfen, *_ in suite(MATES):
            started = time.perf_counter()
            line = engine.ask(f"position sfen {sfen}\ngo movetime 1000", "")[-1]
            while not re.search(r"score mate [1-9]|^bestmove", line):
                line = engine.line()
            if not line.startswith("bestmove"):
                total += time.perf_counter() - started
                engine.ask("stop", "bestmove")
    return 1e3 * total


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peer", nargs="?", default=os.environ.get("FAIRY_STOCKFISH"))
    parser.add_argument("--taishi", default=str(ROOT / "target/release/taishi"))
    parser.add_argument("--peer-network", type=Path, help="also time the peer with this network")
    arguments = parser.parse_args()
    if not arguments.peer:
        parser.error("name Fairy-Stockfish's large-board build, here or in FAIRY_STOCKFISH")
    both = arguments.taishi, arguments.peer

    print(f"{'':<36}{'Taishi':>10}{'peer':>10}  {'':<10}{'ratio':>9}")
    for name, positions, depth in ("start", POSITIONS[:1], 6), ("middlegames", MIDDLEGAMES[::2], 5):
        ours, theirs = (perft(program, positions, depth) for program in both)
        plain = plain_perft(arguments.taishi, positions, depth)
        if not ours[0] == plain[0] == theirs[0]:
            raise SystemExit(f"the counts differ: {ours[0]}, {plain[0]} and {theirs[0]}")
        row(f"plain perft {depth}, {name}", plain[1], theirs[1], "M nodes/s")
        row(f"perft {depth}, {name}", ours[1], theirs[1], "M nodes/s")
    one, two = ([search(program, threads) for program in both] for threads in (1, 2))
    row("search, one thread", one[0][0], one[1][0], "M nodes/s")
    if arguments.peer_network:
        with_network, _ = search(arguments.peer, 1, arguments.peer_network)
        row("search, the peer with its network", one[0][0], with_network, "M nodes/s")
    row("search, two threads over one", two[0][0] / one[0][0], two[1][0] / one[1][0], "times")
    row(f"memory beyond {HASH} MB hash, 2 threads", two[0][1] - HASH, two[1][1] - HASH, "MB")
    row("start to readyok", start_up(both[0]), start_up(both[1]), "ms")
    row("the suite of mates", our_mates(both[0]), their_mates(both[1]), "ms")

    print(f"\n{'':<36}{'ten times':>10}{'usual':>10}")
    for name, usual, large in costs(arguments.taishi):
        row(name, large[0], usual[0], "ms")
        row("", large[1], usual[1], "MB")


if __name__ == "__main__":
    main()
