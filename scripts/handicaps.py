#!/usr/bin/env python3
"""Finds how many levels of skill each handicap is worth.

    scripts/handicaps.py FOLDER

The giver plays White at a fixed level. Bisection finds the two neighbouring levels between which
the receiver's score passes one half, and the level of an even game is interpolated between them.
"""

import math
from functools import cache
from typing import NamedTuple

from self_matches import Matches, argument_parser, at_level, margin, print_heading, print_row

HANDICAPS = ["lance", "bishop", "rook", "two", "four", "six", "eight"]
WEAKEST_LEVEL = 1
EVEN = 0.5


class Score(NamedTuple):
    """The receiver's share of the points, and half the width of its 95% interval."""

    share: float
    margin: float


@cache
def receivers_score(matches: Matches, handicap: str, giver: int, level: int, games: int) -> Score:
    flags = ["--openings", matches.openings(handicap, handicap, games), "--no-swap"]
    name = f"{handicap}-{giver}-against-{level}"
    found = matches.statistics(matches.play(name, at_level(level), at_level(giver), games, *flags))
    return Score(found["black_score"], margin(found, "black_score"))


def worth_in_levels(matches: Matches, handicap: str, giver: int, games: int) -> str:
    def score(level: int) -> Score:
        return receivers_score(matches, handicap, giver, level, games)

    # The receiver is taken to lose at level `low` and to win at `high`. Both start just outside the
    # levels that are worth trying.
    low, high = WEAKEST_LEVEL - 1, giver + 1
    while high - low > 1:
        middle = (low + high) // 2
        if score(middle).share < EVEN:
            low = middle
        else:
            high = middle
    if low < WEAKEST_LEVEL:
        return f"over {giver - WEAKEST_LEVEL}"
    if high > giver:
        return "none that shows"

    losing, winning = score(low), score(high)
    gain_per_level = winning.share - losing.share
    fraction = (EVEN - losing.share) / gain_per_level
    error = math.hypot((1 - fraction) * losing.margin, fraction * winning.margin) / gain_per_level
    return f"{giver - low - fraction:.1f} ± {error:.1f}"


def main() -> None:
    parser = argument_parser(__doc__, games=120)
    parser.add_argument("--givers", type=int, nargs="+", default=[8, 13], metavar="LEVEL")
    arguments = parser.parse_args()
    matches = Matches(arguments.taishi, arguments.folder, arguments.concurrency)
    print_heading("Handicap", *(f"Given by level {giver}" for giver in arguments.givers))
    for handicap in HANDICAPS:
        worths = [
            worth_in_levels(matches, handicap, it, arguments.games) for it in arguments.givers
        ]
        print_row(handicap, *worths)


if __name__ == "__main__":
    main()
