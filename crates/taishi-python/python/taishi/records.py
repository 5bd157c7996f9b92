"""Games with all that a file can say about them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Literal

from . import _native
from ._native import Board, Move

Side = Literal["black", "white"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a game ended. `winner` is None for a draw."""

    winner: Side | None
    reason: str = ""


@dataclass(slots=True)
class Ply:
    """One move of a record.

    `mark` is a symbol such as `!` or `??`, `time` is in seconds, and `score` is an engine's, for
    the mover, with its depth. Each of the `variations` is a line played in place of this move.
    """

    move: Move
    comment: str = ""
    mark: str | None = None
    time: float | None = None
    score: tuple[int, int] | None = None
    variations: list[list[Ply]] = field(default_factory=list)


@dataclass(slots=True, repr=False)
class Record:
    """A game. `start` is an SFEN, and `plies` the main line. The tag `Rules` names its preset."""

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
        """The board after so many plies of the main line, or after all."""
        if plies is not None and not 0 <= plies <= len(self.plies):
            raise ValueError(f"plies must be from 0 to {len(self.plies)}, not {plies}")
        return _native.board_of(replace(self, plies=self.plies[:plies]))

    def write(self, format: str = "pgn") -> str:
        """The game as `kif`, `pgn`, `usi` or `sfen`."""
        return _native.write_record(self, format)

    def __repr__(self) -> str:
        names = f"{self.black or 'Black'} vs {self.white or 'White'}"
        return f"<Record {names}, {len(self.plies)} plies, {self.outcome or 'unfinished'}>"


def write_games(
    path: str | PathLike[str], games: Iterable[Record], format: str | None = None
) -> None:
    """Writes games in UTF-8, in the format of the file's ending unless one is given.

    The file is touched only once every game is known to be sound. A KIF file holds one game.
    """
    format = (format or Path(path).suffix[1:]).lower()
    texts = [game.write(format) for game in games]
    if format in ("kif", "kifu") and len(texts) > 1:
        raise ValueError(f"a KIF file holds one game, not {len(texts)}")
    Path(path).write_bytes("".join(texts).encode())
