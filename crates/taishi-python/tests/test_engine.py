import itertools
import pickle
import signal
import threading

import pytest
import taishi
from conftest import ROOT, cases
from taishi import Board, Engine

SFENS = [case[0] for case in cases("taishi-core/tests/data/perft.txt")]


def names(moves):
    return [str(move) for move in moves]


def test_analysis_is_the_commands_singly_and_in_bulk(command):
    expected = command("analyse", "--nodes", 2000, "--multipv", 2, text="\n".join(SFENS))
    answers = list(Engine().analyse_many(SFENS, nodes=2000, multipv=2))
    for answer, line in zip(answers, expected, strict=True):
        assert (names(answer.pv), list(answer.wdl), answer.nodes) == (
            line["pv"],
            line["wdl"],
            line["nodes"],
        )
        assert answer.score == taishi.Score(**line["score"]) and len(answer.lines) == len(
            line["lines"]
        )
    assert (
        Engine().analyse(Board(SFENS[3]), nodes=2000, multipv=2)
        == answers[3]
        == pickle.loads(pickle.dumps(answers[3]))
    )


def test_bulk_analysis_is_lazy_and_goes_on_past_a_bad_position():
    answers = Engine().analyse_many(
        itertools.chain(["startpos", "9/9 b"], itertools.repeat(Board())), depth=1
    )
    first = next(answers)
    with pytest.raises(ValueError, match="ranks"):
        next(answers)
    assert next(answers) == first


def test_a_review_is_the_commands(command):
    path = ROOT / "tests/data/xboard-game.pgn"
    [expected], review = (
        command("review", path, "--nodes", 500),
        Engine().review(next(taishi.read_games(path)), nodes=500),
    )
    assert [judged.mark for judged in review.moves] == [move["mark"] for move in expected["moves"]]
    phases = {
        name: taishi.Marks(**marks) for name, marks in expected["black"].pop("phases").items()
    }
    assert review.black == taishi.Player(**expected["black"], phases=phases)
    assert "<svg" in review.html


def test_the_suite_of_mates():
    for sfen, plies, first_moves, *_ in cases("taishi-search/tests/data/mates.txt"):
        mate = Engine().mate(sfen)
        assert (mate.plies, sorted(names([mate.pv[0], *mate.alternatives]))) == (
            int(plies),
            sorted(first_moves.split()),
        )
    assert Engine().mate(Board(), nodes=2000).result == "timeout"


def test_the_suite_of_endings_with_three_pieces(tmp_path):
    for material, sfen, result, rules in cases("taishi-tablebase/tests/data/endings.txt"):
        solved = Engine().probe(Board(sfen, rules))
        if sum(map(str.isupper, material)) == 3:
            assert f"{solved.result} {solved.plies or ''}".strip() == result
        else:
            assert solved is None
    (tmp_path / "KGvKG.standard.table").write_text("no table")
    with pytest.warns(UserWarning, match="KGvKG.standard.table"):
        Engine(tables=tmp_path)


def test_a_seed_repeats_a_weak_level_and_full_strength_beats_it():
    def game():
        board, engines = Board(max_plies=400), {"black": Engine(), "white": Engine(skill=1, seed=5)}
        while not board.is_game_over():
            board.push(engines[board.turn].play(board, nodes=1000))
        return board

    board = game()
    assert board.outcome().winner == "black" and board.move_stack == game().move_stack
    assert (Engine().play(board, depth=1), Engine().analyse(board).score) == (
        None,
        taishi.Score(mate=0),
    )


@pytest.mark.parametrize(
    "search",
    [
        lambda engine: engine.analyse(Board(), depth=100),
        lambda engine: list(engine.analyse_many([Board()] * 9, depth=100)),
        lambda engine: engine.review(Board("startpos moves 7g7f"), depth=100),
        lambda engine: engine.mate(Board(), plies=99),
        lambda engine: Board().perft(12),
    ],
)
def test_ctrl_c_stops_a_search_that_lets_other_threads_run(search):
    engine = Engine(hash=4)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        search(engine)
    assert engine.analyse(Board(), depth=2).depth == 2


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Engine(skill=0), "skill"),
        (lambda: Engine(threads=-1), "threads"),
        (lambda: Engine(network="nowhere.nnue"), "nowhere.nnue"),
        (lambda: Engine(tables="nowhere"), "nowhere"),
        (lambda: Engine().analyse(Board(), nodes=-5), "nodes"),
        (lambda: Engine().analyse(Board(), depth=10**30), "depth"),
        (lambda: Engine().play(Board(), time=float("nan")), "time"),
    ],
)
def test_bad_input_names_its_cause(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


def test_the_book_is_listed_and_played_only_when_asked():
    known = taishi.Engine().book_moves(taishi.Board())
    playable = {entry.move for entry in known if entry.playable}
    assert [int(entry.score) for entry in known] == sorted(
        (int(e.score) for e in known), reverse=True
    )
    with_book, without = taishi.Engine(book=True, seed=1), taishi.Engine()
    assert {with_book.play("startpos", depth=1) for _ in range(300)} == playable
    assert len(playable) > 1
    assert len({without.play("startpos", depth=1) for _ in range(5)}) == 1


def test_a_books_bad_line_is_a_warning_and_no_book_is_an_error(tmp_path):
    path = tmp_path / "own.db"
    path.write_text(f"sfen {taishi.STARTING_SFEN}\n2h2c none 9 9 9\n9g9f 1c1d 0 0 3\n")
    with pytest.warns(match="line 2: 2h2c is illegal"):
        engine = taishi.Engine(book=path)
    move, reply = taishi.Move("9g9f"), taishi.Move("1c1d")
    assert engine.book_moves("startpos") == [taishi.BookMove(move, None, 0, 3, reply, True)]
    assert engine.play("startpos") == move
    path.write_text("startpos")
    with pytest.raises(ValueError, match="not an opening book"):
        taishi.Engine(book=path)


def test_an_analyst_steers_and_is_told_why():
    engine = Engine()
    assert str(engine.analyse(Board(), depth=3, searchmoves=["9g9f"]).bestmove) == "9g9f"
    with pytest.raises(ValueError, match="9c9d is illegal"):
        engine.analyse(Board(), searchmoves=[taishi.Move("9c9d")])
    threatened = ["4k4/9/4PG3/9/p8/9/9/9/4K4 w"]
    assert next(engine.analyse_many(threatened, depth=3, threat=True)).threat.score.mate == 1
    review = engine.review(Board("startpos moves 7g7f 6a7b 8h4d"), nodes=10_000)
    assert (review.moves[2].cost, str(review.moves[2].refutation[0])) == (
        "loses the bishop",
        "4c4d",
    )
    black, white = taishi.totals([review, review])
    assert (black.name, black.games, black.phases["opening"].blunders) == ("Black", 2, 2)
    assert white.accuracy == review.white.accuracy


def test_a_problem_has_its_cooks_and_its_record():
    proof = Engine().mate("4k4/9/2+N3+P2/5+R3/3p5/9/1PKP5/9/9 b", plies=5, cooks=True)
    assert proof.cooks[0] == (taishi.Move("4d5c"), 3) and proof.cooks[-1].plies == 5
    assert proof.record.outcome.winner == "black"
    long = Engine().mate("l8/9/p8/P2kp4/+BK1+n5/3+b4P/1P+n6/L8/9 w", nodes=1_000_000)
    assert (long.result, long.plies, long.alternatives) == ("win", len(long.pv), None)
