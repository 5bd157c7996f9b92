"""Game records, with their players, comments, variations and results."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from . import _native
from ._native import Board, Move
from .score import Score

Side = Literal["black", "white"]
_MAX_MOVES = 1_000_000


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a game ended. `winner` is None for a draw."""

    winner: Side | None
    reason: str = ""


# A move's own fields, the number of moves in each of its variations, and its outcome.
_Flat = tuple[tuple[Any, ...], list[int], Outcome | None]


@dataclass(slots=True, eq=False, repr=False)
class Ply:
    """One move of a record.

    `mark` is a symbol such as `!` or `??`. It may also be set to a judgement's mark, such as
    `blunder`, which is written as its symbol. `time` is in seconds.

    `score` is an engine's score for the mover, before the move. `depth` is that score's depth, or
    0 if it is not known. Files count a mate in whole moves, so a win is read back with an odd
    number of plies, and a loss with an even number.

    Each of the `variations` is a line played in place of this move. The last move of a variation
    may have that line's `outcome`.
    """

    move: Move
    comment: str = ""
    mark: str | None = None
    time: float | None = None
    score: Score | None = None
    depth: int = 0
    variations: list[list[Ply]] = field(default_factory=list)
    outcome: Outcome | None = None

    # Variations may be nested deeper than Python's recursion limit. So comparing and pickling
    # work on a flat list of the moves.

    def _flatten(self) -> list[_Flat]:
        plies = [self]
        # The list grows while it is iterated, which makes this a breadth-first walk.
        for ply in plies:
            plies += (inner for line in ply.variations for inner in line)
            if len(plies) > _MAX_MOVES:
                raise ValueError("the variations never end. Is a move among its own?")
        return [(ply._fields(), list(map(len, ply.variations)), ply.outcome) for ply in plies]

    def _fields(self) -> tuple[Any, ...]:
        return (self.move, self.comment, self.mark, self.time, self.score, self.depth)

    def __eq__(self, other: object) -> bool:
        return self._flatten() == other._flatten() if isinstance(other, Ply) else NotImplemented

    def __reduce__(self) -> tuple[Callable[[list[_Flat]], Ply], tuple[list[_Flat]]]:
        return _nest, (self._flatten(),)

    def __repr__(self) -> str:
        lines = [[inner.move.usi() for inner in line] for line in self.variations]
        return f"Ply({', '.join(map(repr, self._fields()))}, variations={lines})"


def _check_mark(mark: object) -> None:
    if not isinstance(mark, str):
        raise TypeError(f"a move's mark must be a string, such as '??', not {mark!r}")
    _native.check_mark(mark)


def _check_score(score: object) -> None:
    if not isinstance(score, Score):
        raise TypeError(f"a move's score must be a Score, such as Score(cp=25), not {score!r}")


def _check_when_set(name: str, check: Callable[[object], None]) -> None:
    """Makes a field of `Ply` refuse a bad value at once, and not when the record is written.

    `__setattr__` would do that too, but would slow every field of every move that is read.
    """
    slot = getattr(Ply, name)

    def set_checked(ply: Ply, value: object) -> None:
        if value is not None:
            check(value)
        slot.__set__(ply, value)

    setattr(Ply, name, property(slot.__get__, set_checked))


_check_when_set("mark", _check_mark)
_check_when_set("score", _check_score)


def _nest(flat: list[_Flat]) -> Ply:
    plies = [Ply(*fields) for fields, _, _ in flat]
    unplaced = iter(plies[1:])
    for ply, (_, lengths, outcome) in zip(plies, flat, strict=True):
        ply.outcome = outcome
        ply.variations = [[next(unplaced) for _ in range(length)] for length in lengths]
    return plies[0]


@dataclass(slots=True, repr=False)
class Record:
    """A game record.

    `start` is an SFEN, and `plies` is the main line. The tag `Rules` names the game's preset,
    which is its set of rules.
    """

    start: str = _native.STARTING_SFEN
    plies: list[Ply] = field(default_factory=list)
    black: str = ""
    white: str = ""
    outcome: Outcome | None = None
    comment: str = ""
    tags: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def from_board(board: Board) -> Record:
        """The record of a board's moves, with its preset and its result."""
        return _native.record_of(board)

    @property
    def moves(self) -> list[Move]:
        """The moves of the main line."""
        return [ply.move for ply in self.plies]

    def board(self, plies: int | None = None) -> Board:
        """The board after the given number of plies of the main line. The default is all plies."""
        if plies is not None and not 0 <= plies <= len(self.plies):
            raise ValueError(f"plies must be from 0 to {len(self.plies)}, not {plies}")
        return _native.board_of(replace(self, plies=self.plies[:plies]))

    def write(self, format: str = "pgn") -> str:
        """The game as `kif`, `pgn`, `usi` or `sfen`."""
        return _native.write_record(self, format)

    def __repr__(self) -> str:
        names = f"{self.black or 'Black'} vs {self.white or 'White'}"
        return f"<Record {names}, {len(self.plies)} plies, {self.outcome or 'unfinished'}>"
