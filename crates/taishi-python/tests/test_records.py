import pickle

import pytest
import taishi
from conftest import ROOT
from taishi import Board, Move, Outcome, Ply, Record


def test_a_record_comes_back_from_each_format(tmp_path):
    aside = [Ply(Move("8c8d"), "aside"), Ply(Move("2g2f"))]
    plies = [Ply(Move("7g7f"), "first", "!?", 3.0, (25, 12)), Ply(Move("3c3d"), variations=[aside])]
    record = Record(
        plies=plies,
        black="先手",
        outcome=Outcome("white", "resignation"),
        tags={"Rules": "bare-king"},
    )
    for name in "game.pgn", "game.kif":
        taishi.write_games(tmp_path / name, [record])
        [read] = taishi.read_games(tmp_path / name)
        assert (read.plies[0], read.plies[1].variations[0][0].comment) == (plies[0], "aside")
        assert (read.black, read.outcome, read.moves) == (
            record.black,
            record.outcome,
            record.moves,
        )
        assert (
            read.board(1) == Board("startpos moves 7g7f", "bare-king")
            and pickle.loads(pickle.dumps(read)) == read
        )
    line = Record.from_board(record.board()).write("usi")
    assert line == "position startpos moves 7g7f 3c3d # Rules: bare-king\n"
    assert (Board(line).rules, Board(line, "standard").rules) == ("bare-king", "standard")


def test_real_files_are_read():
    [game] = taishi.read_games(ROOT / "tests/data/xboard-game.pgn")
    assert (len(game.plies), game.outcome.winner) == (194, "black")
    [again] = taishi.parse_games(game.write("kif").split("\n", 1)[1].encode("cp932"))
    assert again.moves == game.moves


def test_a_bad_game_is_named_and_the_next_is_read():
    games = taishi.parse_games("My games\nstartpos moves 7g7f\nstartpos moves 7g7e\nstartpos")
    with pytest.warns(UserWarning, match="title"):
        assert len(next(games).plies) == 1
    with pytest.raises(ValueError, match="line 3"):
        next(games)
    assert [game.plies for game in games] == [[]]
    with pytest.raises(FileNotFoundError, match="nowhere.pgn"):
        taishi.read_games("nowhere.pgn")


def test_an_unsound_record_is_refused_and_costs_no_file(tmp_path):
    path, looped = tmp_path / "games.pgn", Ply(Move("7g7f"))
    looped.variations.append([looped])
    path.write_text("kept")
    for record, cause in [
        (Record(plies=[Ply(Move("7g7e"))]), "move 1"),
        (Record(plies=[looped]), "nested"),
        (Record(plies=[Ply(Move("7g7f"), mark="!!!")]), "mark"),
        (Record(outcome=Outcome("green")), "side"),
        (Record(tags={"a\nb": ""}), "name"),
    ]:
        with pytest.raises(ValueError, match=cause):
            taishi.write_games(path, [Record(), record])
    with pytest.raises(ValueError, match="one game"):
        taishi.write_games(path, [Record(), Record()], "kif")
    assert path.read_text() == "kept"
