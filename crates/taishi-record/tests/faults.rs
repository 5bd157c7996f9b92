//! Records as other programs and people write them. Each file stands for a kind of mistake that
//! readers make.

use taishi_core::{Color, Position, Rules};
use taishi_record::{Ending, Format, Handicap, ReadError, Reader, Record, kif, pgn, text};

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn file_text(name: &str) -> String {
    text::decode(&file(name)).unwrap()
}

/// The games, and the notes.
fn read(bytes: impl AsRef<[u8]>) -> (Vec<Result<Record, ReadError>>, Vec<String>) {
    let mut reader = Reader::new(bytes.as_ref());
    let games = reader.by_ref().map(|entry| entry.record).collect();
    (games, reader.take_notes().iter().map(ToString::to_string).collect())
}

#[track_caller]
fn only(bytes: impl AsRef<[u8]>) -> Record {
    let (mut games, notes) = read(bytes);
    assert_eq!((games.len(), notes), (1, Vec::new()), "{games:?}");
    games.remove(0).unwrap()
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes).0.remove(0).unwrap_err().to_string()
}

fn moves(record: &Record) -> String {
    record.plies.iter().map(|ply| ply.mv.to_string()).collect::<Vec<_>>().join(" ")
}

fn as_kif(record: &Record) -> String {
    kif::write(record, kif::Charset::Utf8)
}

#[expect(clippy::unnecessary_wraps, reason = "it is compared with a record's field")]
fn ending(winner: Option<Color>, reason: &str) -> Option<Ending> {
    Some(Ending { winner, reason: reason.into() })
}

#[test]
fn nothing_after_a_move_is_dropped() {
    let kif = file_text("kif-move-tail.kif");
    assert!(moves(&only(&kif)).ends_with("2d2c+"));
    assert_eq!(only(kif.replace(")\n", ") ")), only(&kif));
    assert!(refusal(kif.replace("(83)", "(83) 好手")).contains("'好手' is not a move"));
    assert!(refusal(kif.replace("7 ２三歩(24)成", "7 ２三歩(24)成成")).contains("is not a move"));
}

#[test]
fn moves_need_no_number_and_ki2_needs_no_diagram() {
    let kif = file_text("kif-moves-as-header.kif");
    let ki2 = "▲２六歩    △８四歩\n";
    for text in [
        &kif,
        &kif.replace("２六歩(27)\n８四歩(83)\n", ki2),
        ki2,
        "☗2六歩☖8四歩",
        "26歩 84歩",
        "1.▲２六歩 2.△８四歩",
    ] {
        assert_eq!(moves(&only(text)), "2g2f 8c8d", "{text}");
    }
    assert!(refusal("▲２六歩 ▲８四歩").contains("marked as Black's"));
}

#[test]
fn ki2_tells_pieces_apart_as_each_player_sees_them() {
    let record = only(
        "▲６八象 △４二象 ▲５八金右 △５二金右\n*良い\n▲７八金 △３二金\nまで6手で後手の勝ち\n\n変化：3手\n▲５八金左 △５二金左 ▲４八金直",
    );
    assert_eq!(moves(&record), "5h6h 5b4b 4i5h 6a5b 6i7h 4a3b");
    let variation: Vec<_> =
        record.plies[2].variations[0].iter().map(|ply| ply.mv.to_string()).collect();
    assert_eq!(
        (variation.join(" "), &record.plies[3].comment[..]),
        ("6i5h 4a5b 4i4h".into(), "良い")
    );
    assert_eq!(record.ending, ending(Some(Color::White), ""));
    assert!(refusal("▲６八象 △４二象 ▲５八金").contains("ambiguous"));
    assert!(refusal("▲６八象 △４二象 ▲５八金引").contains("no gold can move there"));
}

#[test]
fn a_handicap_is_known_by_its_name_and_its_giver_moves_first() {
    let kif = file_text("kif-handicap-name.kif");
    for (name, handicap) in
        ["香", "角", "飛車", "二枚", "四枚", "六枚", "八枚"].iter().zip(Handicap::USUAL)
    {
        assert_eq!(only(kif.replace("二枚", name)).start, handicap.position());
    }
    assert_eq!(
        only(&kif).start.to_string(),
        "lnsgkgsnl/4e4/ppppppppp/9/9/9/PPPPPPPPP/1B2E2R1/LNSGKGSNL w - 1"
    );
    assert!(refusal(kif.replace("二枚", "謎")).contains("unknown"));
    assert_eq!(moves(&only(file("kif-side-implied.kif"))), "7a6b 2g2f");
    let diagram = file_text("kif-joined.kif").split("先手：").next().unwrap().to_owned();
    assert_eq!(only(diagram + "手数＝1 ▲２六歩 まで\n").start.side_to_move(), Color::White);
}

#[test]
fn endings_are_read_from_the_summary_and_an_unknown_one_is_noted() {
    let kif = file_text("kif-summary-result.kif");
    for (summary, expected) in [
        ("後手の反則勝ち", ending(Some(Color::White), "illegal move")),
        ("先手の反則負け", ending(Some(Color::White), "illegal move")),
        ("時間切れにより先手の勝ち", ending(Some(Color::Black), "time forfeit")),
        ("千日手", ending(None, "repetition")),
        ("詰", ending(Some(Color::Black), "checkmate")),
        ("中断", None),
    ] {
        assert_eq!(only(kif.replace("後手の反則勝ち", summary)).ending, expected, "{summary}");
    }
    let kif = file_text("kif-unknown-ending.kif");
    let (games, notes) = read(&kif);
    let record = games[0].as_ref().unwrap();
    assert_eq!((record.plies.len(), &record.ending), (2, &None));
    assert!(notes[0].contains("指し掛け"));
    assert_eq!(only(kif.replace("指し掛け", "詰")).ending, ending(Some(Color::White), "checkmate"));
}

#[test]
fn a_comment_and_an_ending_stay_in_their_variation() {
    let record = only(file("kif-variation-comment.kif"));
    assert_eq!(record.plies[1].variations[0][0].comment, "こちらの歩もある");
    assert_eq!(record.comment, "");
    let record = only(file("kif-variation-ending.kif"));
    assert_eq!(record.ending, None);
    assert_eq!(record.plies[1].variations[0][0].ending, ending(None, "repetition"));
    assert!(as_kif(&record).ends_with("   2 ３四歩(33)\n   3 千日手\nまで2手で千日手\n"));
    let record = only("1. h4 (1. c4 0-1) *");
    assert_eq!(record.plies[0].variations[0][0].ending, ending(Some(Color::White), ""));
}

#[test]
fn joined_kifs_are_separate_games_even_after_a_bad_one() {
    let kif = file_text("kif-joined.kif");
    for (text, first_is_good) in [
        (kif.clone(), true),
        (kif.replace("８四歩(83)", "８五歩(83)"), false),
        (kif.replacen("v飛 ・", "v飛", 1), false),
        (kif.replace("3 投了\n", ""), true),
    ] {
        let games = read(text).0;
        assert_eq!((games.len(), games[0].is_ok()), (2, first_is_good));
        assert_eq!(games[1].as_ref().unwrap().players, ["南", "北"]);
    }
    let games = read("先手：東\n▲２六歩\n先手：南\n▲７六歩\n備考：終\n").0;
    assert_eq!(
        games[1].as_ref().map(|game| (moves(game), game.tag("備考"))),
        Ok(("7g7f".into(), Some("終")))
    );
}

#[test]
fn dates_become_valid_pgn_and_keep_their_time() {
    let kif = file_text("kif-date-to-pgn.kif");
    for date in ["2031/04/05 13:20:00", "2031/4/5(土) 13:20", "２０３１年４月５日（土）13時20分"]
    {
        let pgn = pgn::write(&only(kif.replace("2031/04/05 13:20:00", date)));
        assert!(
            pgn.contains("[Date \"2031.04.05\"]") && pgn.contains("[Time \"13:20:00\"]"),
            "{pgn}"
        );
        assert!(as_kif(&only(pgn)).contains("開始日時：2031/04/05 13:20:00"));
    }
    let record = only(file("kif-date-alias.kifu"));
    let pgn = pgn::write(&record);
    assert!(pgn.contains("[Date \"2024.05.06\"]") && !pgn.contains("TimeControl"));
    assert_eq!(only(pgn).tags, record.tags);
    assert!(!as_kif(&only(file("draw.pgn"))).contains("開始日時"));
}

#[test]
fn western_names_and_the_signs_of_shift_jis_survive() {
    assert_eq!(only(file("pgn-latin1-names.pgn")).players[0], "Conceição");
    let bytes =
        text::to_shift_jis(&(as_kif(&only(file("kif-sjis-twins.kifu"))) + "*−1\n")).unwrap();
    assert_eq!(only(bytes).plies[1].comment, "休憩は12時～13時\n－1");
}

#[test]
fn pgn_numbers_a_game_that_white_starts() {
    let record = only(file("pgn-white-first-number.txt"));
    assert!(pgn::write(&record).contains("1... g6 2. h4 b6"));
    assert_eq!(only(pgn::write(&record)), record);
}

#[test]
fn programs_comments_give_scores_times_and_only_a_stated_reason() {
    let facts = |record: &Record| -> Vec<_> {
        record
            .plies
            .iter()
            .map(|ply| {
                (ply.score.unwrap().centipawns, ply.time.unwrap().as_secs(), ply.comment.clone())
            })
            .collect()
    };
    let pgn = file_text("pgn-engine-comments.pgn");
    assert_eq!(facts(&only(&pgn)), [(100_003, 2, String::new()), (-100_002, 3, String::new())]);
    let record = only(
        pgn.replace("-M4/18 3.0s} *", "-1.20/9, 2.0s, Black resigns} 1-0")
            .replace("\"*\"", "\"1-0\""),
    );
    assert_eq!(
        (facts(&record).pop(), record.ending),
        (Some((-120, 2, String::new())), ending(Some(Color::Black), "Black resigns"))
    );
    let record = only(file("pgn-last-comment.pgn"));
    assert_eq!(
        (&record.plies[2].comment[..], record.ending),
        ("[%clk 0:09:50]", ending(Some(Color::Black), ""))
    );
}

#[test]
fn a_variation_with_a_null_move_is_kept_as_text() {
    for null in ["--", "Z0"] {
        let record = only(file_text("pgn-null-move.pgn").replace("--", null));
        assert_eq!(moves(&record), "2g2f 8c8d 5g5f");
        assert_eq!(record.plies[1].comment, format!("1... {null} 2. h5 (the threat)"));
    }
    assert!(refusal("1. h4 -- 2. h5").contains("null move"));
}

#[test]
fn pgn_games_are_neither_split_nor_spliced() {
    assert_eq!(only(file("pgn-game-boundary.pgn")).players, ["East", "West"]);
    let games: Vec<_> = read(file("pgn-unclosed-comment.pgn"))
        .0
        .iter()
        .map(|game| game.as_ref().map(moves).map_err(|error| error.line))
        .collect();
    assert_eq!(games, [Err(4), Ok("6g6f 3c3d 5g5f".into()), Ok("4g4f".into())]);
    let (games, notes) = read("1. h4 * {so far}\nSecond game\n1. c4 1-0 1. a4 0-1");
    assert_eq!(
        (games.len(), notes.len(), &games[0].as_ref().unwrap().plies[0].comment[..]),
        (3, 1, "so far")
    );
}

#[test]
fn users_text_stays_text() {
    let record = only(file("pgn-control-characters.pgn"));
    assert!(!(as_kif(&record) + &pgn::write(&record)).contains('\u{1b}'));
    let again = only(as_kif(&record));
    assert_eq!(
        (&again.plies[0].comment[..], again.plies[0].score, again.plies[2].mark),
        ("#評価値=999", None, None)
    );
    let tags = ["先手", "手合割", "*a", "1 ７六歩", "a：b"]
        .map(|name| (name.to_owned(), "x".to_owned()))
        .to_vec();
    let record = Record { tags, ..Record::new(Position::start()) };
    assert_eq!(only(as_kif(&record)).comment.lines().count(), 5);
}

#[test]
fn kif_ends_in_a_word_that_is_true_or_else_gives_the_result_in_its_summary() {
    let (black, white) = (Some(Color::Black), Some(Color::White));
    // White is to move.
    for (winner, reason, word, summary) in [
        (black, "resignation", "投了", "先手の勝ち"),
        (black, "Black resigns", "投了", "先手の勝ち"),
        (white, "resignation", "中断", "後手の勝ち"),
        (black, "time forfeit", "切れ負け", "先手の勝ち"),
        (black, "White wins on time", "切れ負け", "先手の勝ち"),
        (white, "time forfeit", "中断", "後手の勝ち"),
        (black, "Xboard adjudication: Checkmate", "詰み", "先手の勝ち"),
        (black, "adjudication", "中断", "先手の勝ち"),
        (black, "", "中断", "先手の勝ち"),
        (white, "bare king", "中断", "後手の勝ち"),
        (white, "perpetual check", "反則勝ち", "後手の勝ち"),
        (black, "illegal move", "反則負け", "先手の勝ち"),
        (None, "XBoard adjudication: repetition draw", "千日手", "千日手"),
        (None, "move limit", "持将棋", "持将棋"),
        (None, "Draw agreed", "中断", "引き分け"),
        (None, "", "中断", "引き分け"),
    ] {
        let record = Record { ending: ending(winner, reason), ..only("▲７六歩") };
        let kif = as_kif(&record);
        assert!(kif.contains(&format!("   2 {word}\n")), "{kif}");
        assert!(kif.ends_with(&format!("まで1手で{summary}\n")), "{kif}");
        assert_eq!(only(kif), record);
    }
}

#[test]
fn the_words_that_earlier_releases_chose_keep_their_meaning() {
    for (word, winner, reason) in [
        ("反則勝ち", Some(Color::White), "resignation"),
        ("投了", Some(Color::Black), "adjudication"),
        ("持将棋", None, "draw"),
    ] {
        let kif = format!("1 ７六歩(77)\n2 {word}\n*#終局理由={reason}\n");
        assert_eq!(only(kif).ending, ending(winner, reason));
    }
}

#[test]
fn other_programs_reasons_become_ours_unless_they_say_more() {
    for (name, reason) in [
        ("xboard-checkmate.pgn", "checkmate"),
        ("xboard-repetition.pgn", "repetition"),
        ("draw.pgn", "draw"),
    ] {
        let mut record = only(file(name));
        record.conclude();
        assert_eq!(record.ending.unwrap().reason, reason);
    }
    for (theirs, ours) in [
        ("White wins: checkmate", "checkmate"),
        ("Black mates", "checkmate"),
        ("Draw by repetition", "repetition"),
        ("Black loses on time", "time forfeit"),
        ("White resigns, but had a checkmate", "White resigns, but had a checkmate"),
        ("False illegal-move claim", "False illegal-move claim"),
    ] {
        assert_eq!(Ending { winner: None, reason: theirs.into() }.plain_reason(), ours);
    }
}

#[test]
fn a_preset_judges_a_game_again_and_takes_back_what_only_another_gives() {
    let mut record = only(file("bare-king.usi"));
    record.judge_again(Rules::BareKing);
    assert_eq!(record.ending.as_ref().unwrap().reason, "bare king");
    assert!(!record.judge_again(Rules::BareKing));
    assert!(record.judge_again(Rules::Standard) && record.ending.is_none());

    let mut resigned = only("1. h4 {Black resigns} 1-0");
    assert!(!resigned.judge_again(Rules::BareKing));
    assert_eq!(resigned.ending, ending(Some(Color::Black), "resignation"));
}

#[test]
fn a_game_is_written_only_if_it_can_be_read_again() {
    let shuffle = only(format!("startpos moves {}", "2h3h 8b7b 3h2h 7b8b ".repeat(2_625)));
    let mut too_long = shuffle.clone();
    too_long.plies[0].variations = vec![shuffle.plies.clone(); 19];
    for format in [Format::KIF, Format::PGN, Format::USI] {
        assert!(only(format.write(&shuffle).unwrap()) == shuffle);
        assert!(format.write(&too_long).unwrap_err().to_string().contains("200000 moves"));
    }
}

#[test]
fn a_compressed_file_and_jkf_are_refused_by_name() {
    for (start, name) in [
        (&b"\x1f\x8b\x08\0\0"[..], "gzip"),
        (b"BZh91AY&SY\0", "bzip2"),
        (b"PK\x03\x04\x14\0", "zip"),
        (br#"{"header":{},"moves":[{}]}"#, "JKF"),
        (b"{\n  \"header\": {},\n  \"moves\": [\n    {}\n  ]\n}\n", "JKF"),
    ] {
        assert!(refusal(start).contains(&format!("this is a {name} file")), "{name}");
    }
}

#[test]
fn a_kif_from_the_middle_of_a_game_says_where_it_starts() {
    let kif = as_kif(&only(file("mid-game.usi")));
    assert!(kif.lines().any(|line| line.starts_with("手数＝40 ")
        && line.contains('：')
        && line.ends_with("まで")));
}

#[test]
fn epd_is_a_position_and_a_mistyped_one_is_no_title() {
    assert_eq!(only(file("epd-opcodes.epd")).start.placement().count(), 42);
    assert_eq!(
        only(file_text("epd-opcodes.epd").replace("hmvc 0", "bm b6")),
        only(file("epd-opcodes.epd"))
    );
    let (games, notes) =
        read(format!("Openings after 7g7f\n{}", file_text("bad-first-openings.txt")));
    assert_eq!(games.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(notes, ["line 1: taken for a title: Openings after 7g7f"]);
}

#[test]
fn a_problem_with_no_attacking_king_is_open_until_its_solution_is_played() {
    let mut problem = Record::new("4k4/9/4PG3/9/9/9/9/9/9 b".parse().unwrap());
    problem.conclude();
    assert_eq!(problem.ending, None);
    let solved = only(as_kif(&problem) + "1 ５二金(43)\n2 詰み\n");
    assert_eq!(moves(&solved), "4c5b");
    assert_eq!(solved.ending, ending(Some(Color::Black), "checkmate"));
}

/// A stream that fails if it is read to its end.
#[test]
fn the_first_game_is_read_without_the_rest() {
    struct Endless(Vec<u8>, usize);
    impl std::io::Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            assert!(self.1 < 1 << 20, "it has read too far");
            let length = (&self.0[self.1 % self.0.len()..]).read(buffer)?;
            self.1 += length;
            Ok(length)
        }
    }
    let record = only(file("draw.pgn"));
    for format in Format::writable() {
        let reader = Reader::new(Endless(format.write(&record).unwrap().into(), 0));
        assert_eq!(reader.take(3).filter(|entry| entry.record.is_ok()).count(), 3);
    }
}

#[test]
fn a_kif_header_that_looks_like_a_position_stays_a_header() {
    let mut record = only("▲７六歩");
    record.tags = vec![("position fen k3r4/9/9/E8/9/9/9/9/4K4 w".into(), "a note".into())];
    assert_eq!(only(as_kif(&record)), record);
}

#[test]
fn words_about_a_hand_in_a_name_or_a_comment_start_no_new_game() {
    let mut record = only("▲７六歩");
    record.players[1] = "先手の持駒:なし".into();
    assert_eq!(only(as_kif(&record)), record);
    let commented = as_kif(&record).replace("手数----", "*後手の持駒：なし\n手数----");
    assert_eq!(only(commented).comment, "後手の持駒：なし");
}

#[test]
fn pychess_exports_and_western_notations_are_read() {
    let export =
        "7g7f 3c3d 8h2b+ 8c8d 2b2a 8d8e 2g2f 8e8f 2f2e 8f8g+ 2e2d 8g8h 2d2c+ 8b8g+ 2c3c 8g7f";
    assert_eq!(moves(&only(file("pychess-export.pgn"))), export);
    assert_eq!(moves(&only(file("western-notation.pgn"))), "5d5c+ 5a4a 4d4c");
    for text in [
        "1. P-7f P-3d 2. Bx2b= G4a-3b 3. Bx3a+ DE-4b 4. +Bx4b",
        "1.P76 P34 2.Bx22= G41-32 3.Bx31+ E42 4.+Bx42",
        "1. 7g7f 3c3d 2. 8h2b 4a3b 3. 2b3a+ 5b4b 4. 3a4b",
    ] {
        assert_eq!(moves(&only(text)), "7g7f 3c3d 8h2b 4a3b 2b3a+ 5b4b 3a4b", "{text}");
    }
    assert!(refusal("1. P-7f P*5e").contains("is a drop"));
}

#[test]
fn a_legal_reading_is_preferred_and_a_move_that_hangs_the_royal_is_still_written_clearly() {
    let mut record = only(file("pychess-promoted-as-gold.pgn"));
    assert_eq!(moves(&record), "6e6f");
    record.plies[0].mv = "5g6f".parse().unwrap();
    assert_eq!(moves(&only(pgn::write(&record))), "5g6f");
}

#[test]
fn an_empty_hand_may_stand_apart_from_the_board() {
    assert_eq!(only(file("empty-hand.txt")).start, Position::start());
    assert!(refusal(file_text("empty-hand.txt").replace("[-]", "[P]")).contains("pieces in hand"));
}

#[test]
fn short_names_are_read_in_shift_jis_and_in_latin_1() {
    for name in ["Sánchez", "Émile", "Müller", "José", "Søren"] {
        let pgn = format!("[White \"{name}\"]\n\n1. c4 *\n");
        assert_eq!(
            only(pgn.chars().map(|letter| letter as u8).collect::<Vec<_>>()).players[0],
            name
        );
    }
    let names = "羽生 藤井 森 林 谷川 佐藤 田中 中原 大山 升田 渡辺 豊島 永瀬 加藤 米長 丸山 郷田 深浦 久保 広瀬 里見 西山 伊藤 木村";
    for name in names.split(' ') {
        let pgn = text::to_shift_jis(&format!("[White \"{name}\"]\n\n1. c4 *\n")).unwrap();
        assert_eq!(only(pgn).players[0], name);
    }
}

#[test]
fn the_standard_tag_gives_the_reason_for_a_result() {
    let text = file_text("pgn-termination.pgn");
    assert_eq!(only(&text).ending, ending(Some(Color::Black), "time forfeit"));
    assert_eq!(only(text.replace("time forfeit", "Normal")).ending, ending(Some(Color::Black), ""));
}
