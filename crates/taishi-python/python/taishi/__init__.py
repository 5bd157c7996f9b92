"""Shō shōgi: the rules, the records and the Taishi engine.

>>> board = Board()
>>> board.push_usi("7g7f")
Move('7g7f')
>>> Engine().analyse(board, nodes=1000).bestmove in board.legal_moves
True
"""

from typing import Final

from ._native import (
    STARTING_SFEN,
    VERSION,
    Analyses,
    Board,
    Engine,
    Games,
    LegalMoves,
    Move,
    parse_games,
    read_games,
    totals,
    write_games,
)
from .answers import (
    Analysis,
    BookMove,
    Cook,
    Judgement,
    Line,
    Marks,
    Mate,
    Player,
    Review,
    Solved,
    SolvedMove,
    Wdl,
)
from .records import Outcome, Ply, Record, Side
from .score import MATE_GIVEN, Score

__version__ = VERSION

BLACK: Final = "black"
WHITE: Final = "white"
_KINDS = ("P", "L", "N", "S", "B", "R", "E", "G", "+P", "+L", "+N", "+S", "+B", "+R", "+E", "K")
PIECES: Final = (*_KINDS, *(kind.lower() for kind in _KINDS))
"""The pieces, as in an SFEN, in the order of `Board.planes`."""

__all__ = [
    "BLACK",
    "MATE_GIVEN",
    "PIECES",
    "STARTING_SFEN",
    "WHITE",
    "Analyses",
    "Analysis",
    "Board",
    "BookMove",
    "Cook",
    "Engine",
    "Games",
    "Judgement",
    "LegalMoves",
    "Line",
    "Marks",
    "Mate",
    "Move",
    "Outcome",
    "Player",
    "Ply",
    "Record",
    "Review",
    "Score",
    "Side",
    "Solved",
    "SolvedMove",
    "Wdl",
    "parse_games",
    "read_games",
    "totals",
    "write_games",
]
