import copy
import doctest
import pickle
import random

import pytest
import taishi
from conftest import ROOT, cases
from taishi import Board, Move


def perft(board, depth):
    if depth == 0:
        return 1
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += perft(board, depth - 1)
        board.pop()
    return leaves


def test_the_suite_of_legal_moves():
    for name, rules, sfen, moves in cases("taishi-core/tests/data/legal-moves.txt"):
        assert sorted(map(str, Board(sfen, rules).legal_moves)) == sorted(moves.split()), name


def test_the_suite_of_perft():
    for sfen, depth, *counts in cases("taishi-core/tests/data/perft.txt"):
        for rules, count in zip(["standard", "fairy-stockfish"], counts, strict=True):
            board = Board(sfen, rules)
            assert (board.perft(int(depth)), perft(board, 2)) == (int(count), board.perft(2))


def test_the_suite_of_results():
    for name, rules, sfen, moves, winner in cases("taishi-core/tests/data/results.txt"):
        outcome = Board(f"{sfen} moves {moves}", rules).outcome()
        assert ("none" if outcome is None else outcome.winner or "draw") == winner, name


def test_a_board_that_wanders_is_the_board_of_its_moves():
    rng, start = random.Random(1), "4k4/9/9/9/4r4/2E6/9/9/4K4 b - 1"
    board = Board(start, max_plies=60)
    for _ in range(3000):
        if board.move_stack and (board.is_game_over() or rng.random() < 0.4):
            board.pop()
            continue
        move = rng.choice(board.legal_moves)
        assert (
            board.parse_san(board.san(move))
            == board.parse_kif(board.kif(move))
            == Move.from_uci(move.uci())
            == move
        )
        board.push(move)
        for twin in pickle.loads(pickle.dumps(board)), copy.deepcopy(board), board.copy():
            assert (twin, twin.move_stack, twin.outcome()) == (
                board,
                board.move_stack,
                board.outcome(),
            )
        assert eval(repr(board)) == board and Board(board.fen()).piece_map() == board.piece_map()


def test_the_legal_moves_are_a_sequence_that_outlives_a_push():
    board = Board()
    moves = board.legal_moves
    board.push(moves[-1])
    assert [*moves] == [moves[index] for index in range(moves.count())] == [*Board().legal_moves]
    assert Move("7g7f") in moves and moves[0] not in board.legal_moves
    assert "5g5f" in moves and not any(other in moves for other in ("5g5e", "nonsense", 7))
    with pytest.raises(ValueError, match="no piece"):
        board.push(moves[-1])
    with pytest.raises(IndexError):
        moves[-27]


def test_copies_are_their_own_and_moves_hash():
    board, move = Board(), Move("7g7f")
    twin = copy.copy(board)
    twin.push(move)
    assert board == Board() != twin and board != Board(rules="bare-king") and board != "startpos"
    assert {move, pickle.loads(pickle.dumps(move)), twin.pop()} == {eval(repr(move))}
    with pytest.raises(TypeError):
        hash(board)
    with pytest.raises(IndexError):
        board.pop()


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Board("9/9 b"), "ranks"),
        (lambda: Board(rules="chess"), "preset"),
        (lambda: Board(max_plies=-1), "max_plies"),
        (lambda: Board().push_usi("7g7e"), "does not move that way"),
        (lambda: Board().push(Move("3c3d")), "not to move"),
        (lambda: Board().push_san("Qd4"), "not a move"),
        (lambda: Board().push_kif("５五歩打"), "drop"),
        (lambda: Board().san(Move("5e5d")), "no piece"),
        (lambda: Board().piece_at("0z"), "square"),
        (lambda: Move("P*5e"), "drop"),
    ],
)
def test_bad_input_names_its_cause(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


def test_planes_and_pictures():
    board = Board("4k3+e/9/9/9/9/9/9/1B7/4K4 b")
    planes = board.planes()
    found = {
        f"{9 - column}{'abcdefghi'[row]}": taishi.PIECES[plane]
        for plane, row, column in zip(*planes.nonzero(), strict=True)
    }
    assert planes.shape == (32, 9, 9) and found == board.piece_map()
    assert str(board).splitlines()[0].split() == [*"....k...", "+e"]
    assert board._repr_svg_().startswith("<svg") and "<b>" not in board.svg(caption="<b>")


def test_the_examples_in_the_docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = doctest.testfile(
        str(ROOT / "docs/manual/python.md"), module_relative=False, encoding="utf-8"
    )
    assert (page.failed, doctest.testmod(taishi).failed) == (0, 0) and page.attempted > 20
