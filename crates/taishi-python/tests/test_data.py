"""The law of `as_dict`: it gives what the command's JSON gives for the same question."""

import dataclasses
import json
import pickle

import pandas
import taishi
from conftest import ROOT, cases
from taishi import Engine

# These fields of a command's JSON describe the input, of which Python's engine knows nothing.
OF_THE_QUESTION = {"line", "file", "note", "game", "played", "winner"}
MATED = "4k4/9/4PG3/9/9/9/9/9/4K4 b moves 4c5b"


def answers_of(rows):
    return [{name: row[name] for name in row if name not in OF_THE_QUESTION} for row in rows]


def test_an_analysis_is_the_commands_json(command):
    positions = [MATED, *(case[0] for case in cases("taishi-core/tests/data/perft.txt"))]
    flags = "--nodes", 500, "--multipv", 2, "--level", 7, "--threat"
    expected = answers_of(command("analyse", *flags, text="\n".join(positions)))
    answers = Engine().analyse_many(positions, nodes=500, multipv=2, level=7, threat=True)
    assert [answer.as_dict() for answer in answers] == expected


def test_a_mate_is_the_commands_json(command):
    positions = [MATED, "startpos", "4k4/9/2+N3+P2/5+R3/3p5/9/1PKP5/9/9 b"]
    for flags in [], ["--cooks"]:
        expected = answers_of(command("mate", "--plies", 3, *flags, text="\n".join(positions)))
        proofs = [Engine().mate(position, plies=3, cooks=bool(flags)) for position in positions]
        assert [proof.as_dict() for proof in proofs] == expected


def test_a_review_and_its_judgements_are_the_commands_json(command):
    path = ROOT / "tests/data/xboard-game.pgn"
    [expected] = command("review", path, "--nodes", 200)
    review = Engine().review(next(taishi.read_games(path)), nodes=200)
    assert review.as_dict() == expected
    rows = [judgement.as_dict() for judgement in review.moves]
    assert json.dumps(rows) == json.dumps(expected["moves"])
    table = pandas.DataFrame(rows)
    assert (table.mark == "blunder").sum() == review.black.blunders + review.white.blunders > 0
    assert set(table) <= {field.name for field in dataclasses.fields(taishi.Judgement)}


def test_the_totals_are_the_commands_json(command):
    text = "startpos moves 7g7f 3c3d 8h3c\nstartpos moves 2g2f 8c8d"
    reviews = [Engine().review(game, nodes=200) for game in taishi.parse_games(text)]
    expected = command("review", "--nodes", 200, text=text)[-1]["totals"]
    assert [player.as_dict() for player in taishi.totals(reviews)] == expected


def test_a_repeated_oversight_names_the_ply_of_the_first():
    [game] = taishi.parse_games("startpos moves 7g7f 3a4b 7i6h 3c3d 9g9f 9c9d 1g1f 1c1d")
    review = Engine().review(game, nodes=20_000)
    assert {it.ply: it.repeats for it in review.moves if it.repeats} == {7: 5, 8: 6}


def test_the_web_boards_library_is_read_as_the_commands_read_it(command):
    path = ROOT / "tests/data/faults/library.json"
    [game] = taishi.read_games(path)
    assert [Engine().review(game, nodes=200).as_dict()] == command("review", path, "--nodes", 200)


def test_the_data_is_the_callers_own_and_survives_pickling():
    answer = Engine().analyse("startpos", depth=2)
    answer.as_dict()["pv"].clear()
    assert answer.as_dict()["pv"] == [move.usi() for move in answer.pv] != []
    assert pickle.loads(pickle.dumps(answer)).as_dict() == answer.as_dict()
