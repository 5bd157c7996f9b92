"""How good a position is. Scores follow those of python-chess, but count a mate in plies."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from functools import total_ordering
from typing import Any, Final, overload

# JSON has no form for a game that is already won, so it gives this number as the score's `cp`.
_WON = 32_000


def _whole_number(name: str, number: Any) -> int:
    """Turns another kind of integer, such as NumPy's, into the plain one that JSON takes."""
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise TypeError(f"a score's {name} must be a whole number, not {number!r}")
    return operator.index(number)


@total_ordering
@dataclass(frozen=True, slots=True, repr=False)
class Score:
    """An estimate in `cp`, or a forced mate in `mate` plies. The other field is None.

    A positive `mate` is a win, and a negative one is a loss. `Score(mate=0)` is a game that is
    already lost, and `MATE_GIVEN` is a game that is already won. Scores sort from worst to best,
    and `-score` is the opponent's score.

    >>> Score(mate=0) < Score(mate=-2) < Score(mate=-8) < Score(cp=900) < Score(mate=9) < MATE_GIVEN
    True
    >>> -Score(cp=35), -Score(mate=3), -Score(mate=0)
    (Score(cp=-35), Score(mate=-3), MATE_GIVEN)
    """

    cp: int | None = None
    mate: int | None = None

    def __post_init__(self) -> None:
        if (self.cp is None) == (self.mate is None):
            raise ValueError("a score needs either cp or mate, and cannot have both")
        name, number = ("cp", self.cp) if self.mate is None else ("mate", self.mate)
        if type(number) is not int:
            object.__setattr__(self, name, _whole_number(name, number))

    @classmethod
    def _from_data(cls, data: dict[str, int]) -> Score:
        return MATE_GIVEN if data.get("cp") == _WON else cls(**data)

    def is_mate(self) -> bool:
        """Whether the score is a forced mate, for either side, and not an estimate."""
        return self.mate is not None

    @overload
    def score(self, *, mate_score: int) -> int: ...
    @overload
    def score(self, *, mate_score: int | None = None) -> int | None: ...
    def score(self, *, mate_score: int | None = None) -> int | None:
        """The score in points. A mate gives None, unless `mate_score` says what a mate is worth.

        >>> Score(mate=5).score(mate_score=100_000), Score(mate=-4).score(mate_score=100_000)
        (99995, -99996)
        """
        if self.mate is None or mate_score is None:
            return self.cp
        return self._mating_side() * mate_score - self.mate

    def _mating_side(self) -> int:
        """This is 1 if the score's own side mates, -1 if it is mated, and 0 for an estimate."""
        if self.mate is None:
            return 0
        return 1 if self.mate > 0 else -1

    def _sort_key(self) -> tuple[int, int]:
        # The side comes first, so that no estimate is large enough to pass a mate.
        return self._mating_side(), int(self)

    def __lt__(self, other: Score) -> bool:
        if not isinstance(other, Score):
            return NotImplemented
        return self._sort_key() < other._sort_key()

    def __neg__(self) -> Score:
        if self.cp is not None:
            return Score(cp=-self.cp)
        return Score(mate=-self.mate) if self.mate else MATE_GIVEN

    def __pos__(self) -> Score:
        return self

    def __abs__(self) -> Score:
        return max(self, -self)

    def __int__(self) -> int:
        """The score in points, with mates near ±32,000."""
        return self.score(mate_score=_WON)

    def __repr__(self) -> str:
        return f"Score(cp={self.cp})" if self.mate is None else f"Score(mate={self.mate})"


class _MateGiven(Score):
    """A mate in 0 plies for the winner. The number 0 has no sign, so this needs its own class."""

    __slots__ = ()

    def _mating_side(self) -> int:
        return 1

    def __neg__(self) -> Score:
        return Score(mate=0)

    def __repr__(self) -> str:
        return "MATE_GIVEN"


MATE_GIVEN: Final[Score] = _MateGiven(mate=0)
"""The score of a game that is already won. Its `mate` is 0, as is that of a lost game."""
