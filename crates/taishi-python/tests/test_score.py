import doctest
import itertools
import pickle
import random

import numpy
import pytest
import taishi
from chess import engine as chess
from taishi import MATE_GIVEN, Board, Engine, Score


def twins():
    """Pairs of our score and python-chess's, with estimates that are larger than any mate."""
    rng = random.Random(1)
    points = [0, 32_000, -32_000, *(rng.randint(-40_000, 40_000) for _ in range(20))]
    plies = [0, 1, -1, *(rng.randint(-200, 200) for _ in range(20))]
    yield MATE_GIVEN, chess.MateGiven
    yield from ((Score(cp=cp), chess.Cp(cp)) for cp in points)
    yield from ((Score(mate=mate), chess.Mate(mate)) for mate in plies)


def meaning(score):
    return score.is_mate(), score.score(), score.score(mate_score=100_000)


def test_scores_negate_and_convert_as_in_python_chess():
    for ours, theirs in twins():
        opposite = -ours
        assert meaning(ours) == meaning(theirs) and ours.mate == theirs.mate()
        assert meaning(opposite) == meaning(-theirs) and -opposite == +ours
        assert meaning(abs(ours)) == meaning(abs(theirs))
        assert {ours, pickle.loads(pickle.dumps(ours)), eval(repr(ours))} == {ours}


def test_scores_compare_as_in_python_chess():
    def comparisons(a, b):
        return a < b, a <= b, a == b, a != b, a >= b, a > b, len({a, b})

    for (a, their_a), (b, their_b) in itertools.product(twins(), repeat=2):
        assert comparisons(a, b) == comparisons(their_a, their_b), (a, b)


def test_a_finished_game_has_a_mate_given_for_its_winner():
    board = Board("4k4/9/4PG3/9/9/9/9/9/4K4 b moves 4c5b")
    [last] = Engine().review(board, nodes=100).moves
    assert last.score == MATE_GIVEN == -Engine().analyse(board).score
    assert int(last.score) == 32_000


def test_a_score_is_an_estimate_or_a_mate_and_no_number():
    for fields in {}, {"cp": 1, "mate": 1}:
        with pytest.raises(ValueError, match="either cp or mate"):
            Score(**fields)
    with pytest.raises(TypeError):
        sorted([Score(cp=1), 2])


def test_a_score_is_a_whole_number():
    for name in "cp", "mate":
        for number in 1.5, float("nan"), "3", True:
            with pytest.raises(TypeError, match=f"{name} must be a whole number"):
                Score(**{name: number})
    assert type(Score(cp=numpy.int64(3)).cp) is int


def test_the_examples_in_the_docstrings():
    results = doctest.testmod(taishi.score)
    assert results.failed == 0 < results.attempted
