"""The law of pickling: other processes give the answers that this process gives."""

import multiprocessing
import os
import pickle
import random
import shutil
import signal
from functools import partial

import pytest
import taishi
from conftest import ROOT
from distributed import Client, Event, LocalCluster, Queue
from taishi import Board, Engine, Move, Record

NETWORK = ROOT / "tests/data/frozen.nnue"
TABLES = ROOT / "crates/taishi-tablebase/built-in"
PATIENCE = 120


def wandering_boards(count):
    rng = random.Random(1)
    for _ in range(count):
        board = Board(rules=rng.choice(["standard", "bare-king"]), max_plies=rng.choice([0, 22]))
        for _ in range(rng.randrange(20)):
            if not board.is_game_over():
                board.push(rng.choice(board.legal_moves))
        yield board


BOARDS = list(wandering_boards(12))


def travelled(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Arguments for an engine with files of its own, which are named from the working folder."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(NETWORK, "own.nnue")
    os.mkdir("tables")
    for rules in "standard", "bare-king":
        shutil.copy(TABLES / f"KGvK.{rules}.table", "tables")
    moves = "9g9f none 20 9 3\n1g1f none 10 9 3\n"
    (tmp_path / "own.db").write_text(f"sfen {taishi.STARTING_SFEN}\n{moves}")
    return {"network": "own.nnue", "tables": "tables", "book": "own.db"}


def behaviour(engine):
    moves = [engine.play(board, nodes=200) for board in [Board()] * 4 + BOARDS[:4]]
    return moves, engine.book_moves(Board()), engine.analyse(BOARDS[0], nodes=200), repr(engine)


def test_a_copy_behaves_as_a_new_engine_with_the_same_settings(files, monkeypatch):
    rng = random.Random(1)
    engines = [
        Engine(
            hash=rng.choice([None, 2]),
            skill=rng.choice([1, 7, 20]),
            seed=rng.getrandbits(64),
            network=rng.choice([None, "handwritten", files["network"]]),
            tables=rng.choice([None, files["tables"], f"tables{os.pathsep}{TABLES}"]),
            book=rng.choice([None, True, files["book"]]),
            book_margin=rng.choice([0, 50]),
        )
        for _ in range(16)
    ]
    monkeypatch.chdir(ROOT)
    for engine in engines:
        expected = behaviour(engine)
        assert behaviour(travelled(travelled(engine))) == expected
        assert len(pickle.dumps(engine)) < 1000
    assert repr(travelled(Engine(threads=2, hash=3))) == "Engine(threads=2, skill=20)"


def test_copies_of_an_engine_with_no_seed_play_different_moves():
    engine = Engine(book=True)
    assert len({travelled(engine).play(Board()) for _ in range(50)}) > 1


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_pool_gives_the_answers_of_a_plain_run(method, files):
    engine = Engine(**files)
    jobs = [
        (partial(engine.analyse, nodes=200), BOARDS),
        (partial(engine.review, nodes=50), [Record.from_board(board) for board in BOARDS[:2]]),
        (partial(engine.mate, plies=1), [Board("4k4/9/4PG3/9/9/9/9/9/4K4 b")]),
        (engine.probe, [Board("8K/9/9/9/9/9/G8/1k7/9 b")]),
        (engine.book_moves, [Board()]),
    ]
    expected = [list(map(work, inputs)) for work, inputs in jobs]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert [pool.map_async(work, inputs).get(PATIENCE) for work, inputs in jobs] == expected


def test_a_process_loads_an_engines_files_once(files):
    engine = Engine(**files)
    assert travelled(engine).play(Board()) == Move("9g9f")
    os.remove(files["book"])
    assert travelled(engine).play(Board()) == Move("9g9f")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: os.remove("own.nnue"), "own.nnue"),
        (
            lambda: shutil.copy(ROOT / "tests/data/v3/network.nnue", "own.nnue"),
            "own.nnue: this network differs",
        ),
        (lambda: os.remove("tables/KGvK.standard.table"), "tables: this tablebase differs"),
        (
            lambda: shutil.copy(ROOT / "crates/taishi-engine/books/taishi.db", "own.db"),
            "own.db: this book differs",
        ),
    ],
)
def test_a_worker_with_other_files_fails_its_task_and_says_why(files, change, cause):
    engine = Engine(**files)
    change()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        answer = pool.apply_async(engine.evaluate, [Board()])
        with pytest.raises(ValueError, match=cause):
            answer.get(PATIENCE)


def test_dask_gives_the_answers_of_a_plain_run_though_a_worker_is_killed(files):
    engine = Engine(**files)
    analyse = partial(engine.analyse, nodes=200)
    game = Record.from_board(BOARDS[0])

    def analyse_after_the_kill(board):
        Queue("started").put(os.getpid())
        Event("killed").wait(PATIENCE)
        return analyse(board)

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        workers = client.run(os.getpid).values()
        early = client.map(engine.analyse, BOARDS[:6], nodes=200)
        client.gather(early)

        # The victim dies with one task begun, and with the early answers that it holds.
        started = Queue("started")
        late = client.map(analyse_after_the_kill, BOARDS[6:])
        victim = started.get(PATIENCE)
        assert victim in workers
        os.kill(victim, signal.SIGKILL)
        Event("killed").set()

        assert client.gather(early + late) == list(map(analyse, BOARDS))
        assert started.qsize() >= len(late), "the victim's task was begun again"
        review = client.submit(engine.review, game, nodes=50)
        assert review.result(PATIENCE) == engine.review(game, nodes=50)
