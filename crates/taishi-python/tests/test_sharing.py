"""Boards and engines among threads and forked workers."""

import multiprocessing
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import taishi
from conftest import ROOT
from taishi import Board, Engine

LONGEST = "8K/9/9/9/9/9/G8/1k7/9 b"
shared = {}


def in_a_worker(_):
    engine = shared["engine"]
    with pytest.raises(RuntimeError, match="before the fork"):
        next(shared["games"])
    return engine.analyse("startpos", depth=6).depth, engine.analyse(LONGEST).score.mate


@pytest.mark.filterwarnings("error::UserWarning", "ignore::DeprecationWarning")
def test_an_engine_that_was_used_before_a_fork_serves_its_workers():
    engine = Engine(threads=2, tables=ROOT / "crates/taishi-tablebase/built-in")
    engine.analyse("9/9/4G4/3k5/9/9/9/8K/9 b", depth=6)
    shared.update(engine=engine, games=taishi.parse_games("startpos\n" * 99))
    with multiprocessing.get_context("fork").Pool(4) as pool:
        assert pool.map_async(in_a_worker, range(8)).get(timeout=90) == [(6, 93)] * 8


def test_a_board_may_be_shared_between_threads():
    board = Board("4k4/9/4PG3/9/9/9/9/9/4K4 b moves 4c5b")

    def look(_):
        return {
            (board.outcome().winner, len(board.legal_moves), len(board.move_stack))
            for _ in range(3000)
        }

    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(look, range(4))) == [{("black", 0, 1)}] * 4
    finally:
        sys.setswitchinterval(usual)


def test_ctrl_c_reaches_a_thread_that_waits_for_a_shared_engine():
    engine = Engine(hash=4)
    other = threading.Thread(target=lambda: engine.analyse(Board(), time=8))
    other.start()
    time.sleep(0.5)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        engine.analyse(Board(), depth=100)
    other.join(0.5)
    assert other.is_alive()
    other.join()


def test_a_failing_input_raises_only_after_the_earlier_answers():
    def positions():
        yield from ["startpos"] * 3
        raise OSError("the disk is gone")

    answers = Engine().analyse_many(positions(), depth=2)
    assert [next(answers).depth for _ in range(3)] == [2] * 3
    with pytest.raises(OSError, match="disk"):
        next(answers)
