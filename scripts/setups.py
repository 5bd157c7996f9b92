#!/usr/bin/env python3
"""Compares shō shōgi with its neighbours in history, by having Taishi play each against itself.

    scripts/setups.py FOLDER

No game is adjudicated, so each has its true length. The last table checks the network, which was
trained on none of the other set-ups, against the hand-written evaluation.
"""

import statistics
from pathlib import Path
from typing import NamedTuple

from engines import Engine
from self_matches import Matches, argument_parser, percent, print_heading, print_row

HANDWRITTEN = "option.EvalFile=handwritten"
# With equal nodes the network wins nearly every game, so the other side gets this many times more.
ODDS = 20
# Legal moves are counted in one position of this many. It is odd, so that both sides are sampled.
SAMPLING_STEP = 41


class Setup(NamedTuple):
    name: str
    start: str
    rules: str = "standard"


SHO = Setup("sho", "lnsgkgsnl/1r2e2b1/ppppppppp/9/9/9/PPPPPPPPP/1B2E2R1/LNSGKGSNL b - 1")
NO_ELEPHANT = Setup(
    "no-elephant", "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1"
)
HEIAN = Setup("heian", "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/9/LNSGKGSNL b - 1")
BARE_KING = Setup("sho-bare-king", SHO.start, "bare-king")


def play_itself(matches: Matches, setup: Setup, label: str, engine: str, games: int) -> Path:
    openings = matches.openings(setup.name, setup.start, games)
    flags = ["--openings", openings, "--rules", setup.rules, "--no-swap"]
    return matches.play(f"{setup.name}-{label}", engine, engine, games, *flags)


def mean_legal_moves(matches: Matches, match: Path) -> float:
    lines = matches.output("convert", match, "--to", "sfen", "--every-ply").splitlines()
    with Engine(matches.program) as engine:
        sample = [line.partition("#")[0] for line in lines[::SAMPLING_STEP]]
        totals = [engine.ask(f"position sfen {sfen}\ngo perft 1", "Nodes")[-1] for sfen in sample]
    return statistics.mean(int(total.split()[-1]) for total in totals)


def compare_setups(matches: Matches, nodes: int, games: int) -> None:
    print_heading(f"{nodes} nodes", "Draws", "Median plies", "Black's score", "Legal moves", "Ends")
    for setup in (SHO, NO_ELEPHANT, HEIAN, BARE_KING):
        match = play_itself(matches, setup, str(nodes), f"nodes={nodes}", games)
        found = matches.statistics(match)
        print_row(
            setup.name,
            percent(found, "draw_share"),
            found["lengths"]["median"],
            percent(found, "black_score"),
            f"{mean_legal_moves(matches, match):.1f}",
            ", ".join(f"{reason['name']} {reason['share']:.0%}" for reason in found["reasons"]),
        )


def check_network(matches: Matches, nodes: int, games: int) -> None:
    print_heading(f"{nodes} nodes", "The network's score, at odds", "Draws without the network")
    for setup in (SHO, NO_ELEPHANT, HEIAN):
        engines = f"nodes={nodes}", f"nodes={ODDS * nodes} {HANDWRITTEN}"
        flags = ["--openings", matches.openings(setup.name, setup.start, games)]
        # A rougher figure will do here, from a third of the games, played in pairs.
        duel = matches.play(f"{setup.name}-odds-{nodes}", *engines, games // 6 * 2, *flags)
        network = next(it for it in matches.statistics(duel)["players"] if it["name"] == "first")
        handwritten = f"nodes={nodes} {HANDWRITTEN}"
        alone = play_itself(matches, setup, f"handwritten-{nodes}", handwritten, games)
        print_row(
            setup.name,
            percent({"score_interval": network["interval"], **network}, "score"),
            percent(matches.statistics(alone), "draw_share"),
        )


def main() -> None:
    # 1,100 games give any share to within 3 points.
    parser = argument_parser(__doc__, games=1_100)
    parser.add_argument("--nodes", type=int, nargs="+", default=[300, 3_000])
    arguments = parser.parse_args()
    matches = Matches(arguments.taishi, arguments.folder, arguments.concurrency)
    for nodes in arguments.nodes:
        compare_setups(matches, nodes, arguments.games)
    check_network(matches, min(arguments.nodes), arguments.games)


if __name__ == "__main__":
    main()
