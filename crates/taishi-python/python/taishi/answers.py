"""What the engine answers. The fields are those of the command line's JSON."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from ._native import Move
from .records import Outcome, Record, Side
from .score import Score

Result = Literal["win", "draw", "loss"]
# An answer as the Rust extension returns it: a dict with the fields of the command's JSON.
_Data = dict[str, Any]


def _moves(names: list[str]) -> list[Move]:
    return list(map(Move, names))


class _Answer:
    """An answer that keeps the JSON from which it was made."""

    __slots__ = ()
    _json: str

    def as_dict(self) -> dict[str, Any]:
        """The answer as the command's JSON has it, in new dicts and lists of plain values."""
        data: _Data = json.loads(self._json)
        return data


class Wdl(NamedTuple):
    """The chances of a win, a draw and a loss, in thousandths."""

    win: int
    draw: int
    loss: int


@dataclass(frozen=True, slots=True)
class Line:
    """One of the best lines."""

    score: Score
    wdl: Wdl
    pv: list[Move]

    @classmethod
    def _from_data(cls, data: _Data) -> Line:
        return cls(Score._from_data(data["score"]), Wdl(*data["wdl"]), _moves(data["pv"]))


@dataclass(frozen=True, slots=True)
class Analysis(_Answer):
    """What a position is worth to the side to move. A game that is over has no move or line.

    The chances assume that both players are of the skill `level`. `threat` is what the opponent
    would play if the side to move passed, with the opponent's score. `threat` is None if it was
    not asked for, or if the side to move is in check.
    """

    bestmove: Move | None
    score: Score
    wdl: Wdl
    pv: list[Move]
    lines: list[Line] = field(repr=False)
    depth: int
    nodes: int
    outcome: Outcome | None
    level: int
    threat: Line | None = None
    _json: str = field(kw_only=True, repr=False, compare=False)

    @classmethod
    def _from_data(cls, data: _Data) -> Analysis:
        best = Line._from_data(data)
        return cls(
            bestmove=best.pv[0] if best.pv else None,
            score=best.score,
            wdl=best.wdl,
            pv=best.pv,
            lines=[Line._from_data(line) for line in data["lines"]],
            depth=data["depth"],
            nodes=data["nodes"],
            outcome=Outcome(**data["result"]) if "result" in data else None,
            level=data["level"],
            threat=Line._from_data(data["threat"]) if data.get("threat") else None,
            _json=json.dumps(data),
        )


@dataclass(frozen=True, slots=True)
class Judgement(_Answer):
    """A reviewed move.

    `score` and `chance` (out of 100) are for Black, after the move. `loss` is the chance that the
    move lost for its player. `better` is the engine's best line, and is empty if the played move
    was the engine's choice. A move with a mark also has a `refutation`, and a `cost` that says in
    words what the move loses or misses, if that is clear. If the player is still overlooking the
    same thing, `repeats` is the `ply` of the mistake that first overlooked it.
    """

    ply: int
    move: Move
    side: Side
    score: Score
    chance: float
    loss: float
    mark: Literal["inaccuracy", "mistake", "blunder"] | None
    better: list[Move]
    refutation: list[Move]
    cost: str | None
    repeats: int | None
    _json: str = field(kw_only=True, repr=False, compare=False)

    @classmethod
    def _from_data(cls, data: _Data) -> Judgement:
        return cls(
            ply=data["ply"],
            move=Move(data["move"]),
            side=data["side"],
            score=Score._from_data(data["score"]),
            chance=data["chance"],
            loss=data["loss"],
            mark=data["mark"],
            better=_moves(data["better"]),
            refutation=_moves(data["refutation"]),
            cost=data["cost"],
            repeats=data["repeats"],
            _json=json.dumps(data),
        )


class Marks(NamedTuple):
    """A count of moves, and of how many of those moves have each mark."""

    moves: int
    inaccuracies: int
    mistakes: int
    blunders: int


@dataclass(frozen=True, slots=True)
class Player:
    """How one side played, or one player in many `games`.

    `accuracy` is out of 100, or None if the player made no move.
    """

    name: str
    accuracy: float | None
    inaccuracies: int
    mistakes: int
    blunders: int
    games: int
    moves: int
    phases: dict[Literal["opening", "middlegame", "endgame"], Marks] = field(repr=False, hash=False)

    @classmethod
    def _from_data(cls, data: _Data) -> Player:
        phases = {name: Marks(**marks) for name, marks in data["phases"].items()}
        return cls(**{**data, "phases": phases})

    def as_dict(self) -> dict[str, Any]:
        """The player as the command's JSON has it, in new dicts of plain values."""
        phases = {name: marks._asdict() for name, marks in self.phases.items()}
        return {**asdict(self), "phases": phases}


@dataclass(frozen=True, slots=True)
class Review(_Answer):
    """A game with each move judged, also as an `annotated` record, as `text` and as `html`.

    The chances assume that both players are of the skill `level`.
    """

    black: Player
    white: Player
    chance: float
    moves: list[Judgement] = field(repr=False)
    annotated: Record = field(repr=False)
    text: str = field(repr=False)
    html: str = field(repr=False)
    level: int
    _json: str = field(kw_only=True, repr=False, compare=False)

    @classmethod
    def _from_data(cls, data: _Data, annotated: Record, text: str, html: str) -> Review:
        return cls(
            black=Player._from_data(data["black"]),
            white=Player._from_data(data["white"]),
            chance=data["chance"],
            moves=[Judgement._from_data(judgement) for judgement in data["moves"]],
            annotated=annotated,
            text=text,
            html=html,
            level=data["level"],
            _json=json.dumps(data),
        )

    def __str__(self) -> str:
        return self.text


class Cook(NamedTuple):
    """Another first move that wins, and the length of that win in plies."""

    move: Move
    plies: int


@dataclass(frozen=True, slots=True)
class Mate(_Answer):
    """The result of a search for a forced win.

    The result `mate` is proved to be the shortest win, and the result `win` may not be the
    shortest. If the side to move loses, the corresponding results are `mated` and `loss`.

    `alternatives` are the other first moves that win as fast. `duals` has the equally fast moves
    at later plies, keyed by the ply's number, counted from 1. Either field is None if the search
    for such moves was not completed. `cooks` are the other first moves that win, however slowly,
    and no further move wins within `cooks_searched_plies`. The `record` has the solution, with
    each defence as a variation.
    """

    result: Literal["mate", "win", "mated", "loss", "nomate", "timeout"]
    plies: int | None
    pv: list[Move]
    alternatives: list[Move] | None
    duals: dict[int, list[Move]] | None
    searched_plies: int
    cooks: list[Cook] | None
    cooks_searched_plies: int | None
    record: Record = field(repr=False)
    _json: str = field(kw_only=True, repr=False, compare=False)

    @classmethod
    def _from_data(cls, data: _Data, record: Record) -> Mate:
        alternatives = duals = cooks = None
        if data["alternatives"] is not None:
            alternatives = _moves(data["alternatives"])
        if data["duals"] is not None:
            duals = {dual["ply"]: _moves(dual["moves"]) for dual in data["duals"]}
        if "cooks" in data:
            cooks = [Cook(Move(cook["move"]), cook["plies"]) for cook in data["cooks"]]
        return cls(
            result=data["result"],
            plies=data["plies"],
            pv=_moves(data["pv"]),
            alternatives=alternatives,
            duals=duals,
            searched_plies=data["searched_plies"],
            cooks=cooks,
            cooks_searched_plies=data.get("cooks_searched_plies"),
            record=record,
            _json=json.dumps(data),
        )


@dataclass(frozen=True, slots=True)
class SolvedMove:
    """A move's exact result, for the side that makes it."""

    move: Move
    result: Result
    plies: int | None


@dataclass(frozen=True, slots=True)
class Solved:
    """A position's exact result, and the result of each move, best first.

    `plies` is None for a draw, and where perpetual check decides the game.
    """

    result: Result
    plies: int | None
    moves: list[SolvedMove] = field(repr=False)


@dataclass(frozen=True, slots=True)
class BookMove:
    """A move of an opening book.

    `score` is for the mover, and is None if the book has no score. `count` is the number of games
    that played the move. The move is `playable` if the engine may choose it.
    """

    move: Move
    score: Score | None
    depth: int
    count: int
    reply: Move | None
    playable: bool
