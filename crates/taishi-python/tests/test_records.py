import copy
import pickle
import random
import resource
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import taishi
from conftest import ROOT
from taishi import MATE_GIVEN, Board, Move, Outcome, Ply, Record, Score


def test_a_record_comes_back_from_each_format(tmp_path):
    aside = [Ply(Move("8c8d"), "aside"), Ply(Move("2g2f"))]
    first = Ply(Move("7g7f"), "first", "!?", 3.0, Score(cp=25), 12)
    plies = [first, Ply(Move("3c3d"), variations=[aside])]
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


@pytest.mark.parametrize("ending", ["pgn", "kifu"])
def test_every_score_comes_back_for_either_side(ending):
    rng = random.Random(1)
    scores = [MATE_GIVEN, Score(mate=0), Score(cp=32_000), Score(cp=-99_999)]
    for moves in 1, *rng.sample(range(2, 500), 20):
        scores += Score(mate=2 * moves - 1), Score(mate=-2 * moves)
        scores.append(Score(cp=rng.randint(-40_000, 40_000)))
    for score in scores:
        depth = rng.randrange(100)
        plies = [Ply(Move(usi), score=score, depth=depth) for usi in ("7g7f", "3c3d")]
        [read] = taishi.parse_games(Record(plies=plies).write(ending))
        assert read.plies == plies


def test_a_mate_in_a_file_is_a_mate():
    [game] = taishi.parse_games("1. c4 {+1000.01/3} g6 {-M4/18} *")
    assert [(ply.score, ply.depth) for ply in game.plies] == [
        (Score(mate=1), 3),
        (Score(mate=-4), 18),
    ]


def test_a_bad_mark_or_score_is_refused_where_it_is_set():
    ply = Ply(Move("7g7f"), mark="!", score=Score(cp=1))
    for field, value, error, cause in [
        ("mark", "!!!", ValueError, "'!!!' is not a mark"),
        ("mark", 3, TypeError, "mark must be a string.*not 3"),
        ("score", (25, 12), TypeError, r"must be a Score.*not \(25, 12\)"),
    ]:
        with pytest.raises(error, match=cause):
            setattr(ply, field, value)
        with pytest.raises(error, match=cause):
            Ply(ply.move, **{field: value})
    assert (ply.mark, ply.score) == ("!", Score(cp=1))


def test_a_move_takes_the_mark_of_its_judgement():
    [game] = taishi.read_games(ROOT / "tests/data/xboard-game.pgn")
    review = taishi.Engine().review(game, nodes=200)
    for ply, judgement in zip(game.plies, review.moves, strict=True):
        ply.mark = judgement.mark
    [read] = taishi.parse_games(game.write())
    marks = [ply.mark for ply in read.plies]
    assert marks == [ply.mark for ply in review.annotated.plies]
    assert set(marks) == {None, "?!", "?", "??"}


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
        (Record(plies=[Ply(Move("7g7f"), score=Score(cp=100_001))]), "too large"),
        (Record(plies=[Ply(Move("7g7f"), score=Score(mate=2**31 - 1))]), "too large"),
        (Record(plies=[Ply(Move("7g7f"), score=Score(cp=1), depth=-1)]), "depth"),
        (Record(outcome=Outcome("green")), "side"),
        (Record(tags={"a\nb": ""}), "name"),
    ]:
        with pytest.raises(ValueError, match=cause):
            taishi.write_games(path, [Record(), record])
    with pytest.raises(ValueError, match="one game"):
        taishi.write_games(path, [Record(), Record()], "kif")
    assert path.read_text() == "kept"


def test_folders_and_self_play_are_read_and_chosen_as_the_commands_do(command):
    for source, keywords, flags in [
        ("v1/games.bin", {}, []),
        ("v1/games.bin", {"result": ["black", "draw"]}, ["--result", "black,draw"]),
        ("v1/match", {"min_plies": 5, "distinct": True}, ["--min-plies", 5, "--distinct"]),
        ("v3", {"material": "KvK", "reason": "mate"}, ["--material", "KvK", "--reason", "mate"]),
    ]:
        path = ROOT / "tests/data" / source
        [counted] = command("stats", path, *flags)
        assert len(list(taishi.read_games(path, **keywords))) == counted["games"]
    both = "startpos moves 7g7f\nstartpos moves 2g2f"
    [chosen] = taishi.parse_games(both, position=Board("startpos moves 2g2f"))
    assert chosen.moves == [Move("2g2f")]
    with pytest.raises(ValueError, match="need player"):
        taishi.parse_games(both, result="win")
    with pytest.raises(TypeError, match="colour"):
        taishi.parse_games(both, colour="red")


def test_a_file_is_written_as_the_command_writes_it_or_not_at_all(tmp_path):
    path, record = tmp_path / "game.kif", Record(plies=[Ply(Move("7g7f"))], black="先手")
    taishi.write_games(path, [record])
    written = path.read_bytes()
    assert "先手：先手\r\n" in written.decode("cp932")
    with pytest.raises(ValueError, match="nothing to write"):
        taishi.write_games(path, [])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50, limits[1]))
    try:
        with pytest.raises(OSError, match="game.kif"):
            taishi.write_games(path, [Record()])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [written]


def test_the_deepest_variations_suit_a_small_stack_and_can_be_pickled(tmp_path):
    def work():
        shuffle = ["Rg2", "Rc8", "Rh2", "Rb8"] * 126
        opened = " ".join(f"{shuffle[ply]} ({shuffle[ply]}" for ply in range(500))
        [game] = taishi.parse_games(f'[Event "deep"]\n\n{opened} {")" * 500} *')
        taishi.write_games(tmp_path / "deep.pgn", [game])
        assert game.write().count("(") == 500 and "Ply(" in repr(game.plies)
        assert list(taishi.read_games(tmp_path / "deep.pgn")) == [game]
        assert pickle.loads(pickle.dumps(game)) == copy.deepcopy(game) == game
        assert taishi.Engine().review(game, nodes=9).annotated.board() == game.board()

    usual = threading.stack_size(128 << 10)
    try:
        with ThreadPoolExecutor(1) as pool:
            pool.submit(work).result()
    finally:
        threading.stack_size(usual)


@pytest.mark.parametrize("ending", ["pgn", "kifu"])
def test_a_variation_keeps_its_own_outcome(ending):
    [game] = taishi.parse_games("1. c4 g6 (1... b6 2. b4) *")
    line = game.plies[1].variations[0]
    line[-1].outcome = taishi.Outcome(winner=None, reason="agreement")
    [read] = taishi.parse_games(game.write(ending))
    assert read.plies == game.plies == pickle.loads(pickle.dumps(game)).plies
    assert read.outcome is None

    line[0].outcome = line[-1].outcome
    with pytest.raises(ValueError, match="not the last move of a variation"):
        game.write(ending)


def test_a_damaged_item_of_a_library_is_reported_and_the_others_are_read():
    head, item, end = (ROOT / "tests/data/faults/library.json").read_text().splitlines()
    with pytest.warns(UserWarning, match="line 3"):
        games = list(taishi.parse_games(f"{head}\n{item},\n{item[:200]},\n{item}\n{end}"))
    assert len(games) == 2
    with pytest.raises(ValueError, match="format version 5"):
        next(taishi.parse_games(f"{head.replace('3', '5')}\n{item}\n{end}"))


def test_games_are_judged_again_under_the_rules_that_are_asked_for(command):
    path = ROOT / "tests/data/faults/past-bare-king.pgn"
    [own], [game] = taishi.read_games(path), taishi.read_games(path, rules="bare-king")
    [expected] = command("review", path, "--rules", "bare-king", "--depth", 1)
    assert game.outcome == Outcome(expected["winner"], expected["reason"]) != own.outcome
    assert game.board().rules == "bare-king"
    with pytest.raises(ValueError, match="chess"):
        taishi.parse_games("startpos", rules="chess")
