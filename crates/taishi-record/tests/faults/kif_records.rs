//! KIF and KI2: their moves, handicaps, endings, variations and headers.

use taishi_core::Color;
use taishi_record::{Handicap, Record, pgn};

use crate::{Reading, as_kif, ending, file, file_text, moves, only, read, refusal};

#[test]
fn nothing_after_a_move_is_dropped() {
    let kif = file_text("kif-move-tail.kif");
    assert!(moves(&only(&kif)).ends_with("2d2c+"));
    assert_eq!(only(kif.replace(")\n", ") ")), only(&kif));
    // 好手, "a good move", is a remark that should have been a comment. 成成 would promote twice.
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
    // Two golds can reach one square. 右 is the one on the right, 左 the one on the left, 直 the one
    // that goes straight ahead, and 引 one that goes back.
    let record = only(
        "▲６八象 △４二象 ▲５八金右 △５二金右\n*良い\n▲７八金 △３二金\nまで6手で後手の勝ち\n\n変化：3手\n▲５八金左 △５二金左 ▲４八金直",
    );
    assert_eq!(moves(&record), "5h6h 5b4b 4i5h 6a5b 6i7h 4a3b");
    let variation: Vec<_> =
        record.plies[2].variations[0].iter().map(|ply| ply.mv.to_string()).collect();
    assert_eq!(variation.join(" "), "6i5h 4a5b 4i4h");
    assert_eq!(record.plies[3].comment, "良い");
    assert_eq!(record.ending, ending(Some(Color::White), ""));
    assert!(refusal("▲６八象 △４二象 ▲５八金").contains("ambiguous"));
    assert!(refusal("▲６八象 △４二象 ▲５八金引").contains("no gold can move there"));
}

#[test]
fn a_handicap_is_known_by_its_name_and_its_giver_moves_first() {
    let kif = file_text("kif-handicap-name.kif");
    // The file gives 二枚, "two pieces". The names are lance, bishop, rook, and two to eight pieces.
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
    // In order: White wins by a foul, Black loses by a foul, Black wins on time, a repetition, a mate,
    // and an interruption.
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
    let Reading { games, notes } = read(&kif);
    let record = games[0].as_ref().unwrap();
    assert_eq!(record.plies.len(), 2);
    assert_eq!(record.ending, None);
    // 指し掛け means "adjourned".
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
        let games = read(text).games;
        assert_eq!(games.len(), 2);
        assert_eq!(games[0].is_ok(), first_is_good);
        assert_eq!(games[1].as_ref().unwrap().players, ["南", "北"]);
    }
    let games = read("先手：東\n▲２六歩\n先手：南\n▲７六歩\n備考：終\n").games;
    // A field below the moves, here "remarks", belongs to the game above it.
    let second = games[1].as_ref().unwrap();
    assert_eq!(moves(second), "7g7f");
    assert_eq!(second.tag("備考"), Some("終"));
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
fn kif_ends_in_a_word_that_is_true_or_else_gives_the_result_in_its_summary() {
    let black = Some(Color::Black);
    let white = Some(Color::White);
    // White is to move, so a word speaks of White. 中断 is "interrupted", and gives no result. In a
    // summary, 先手の勝ち is a win for Black, 後手の勝ち one for White, and 引き分け a draw.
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
fn a_kif_from_the_middle_of_a_game_says_where_it_starts() {
    let kif = as_kif(&only(file("mid-game.usi")));
    assert!(kif.lines().any(|line| line.starts_with("手数＝40 ")
        && line.contains('：')
        && line.ends_with("まで")));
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

#[test]
fn a_kif_header_that_looks_like_a_position_stays_a_header() {
    let mut record = only("▲７六歩");
    record.tags = vec![("position fen k3r4/9/9/E8/9/9/9/9/4K4 w".into(), "a note".into())];
    assert_eq!(only(as_kif(&record)), record);
}

#[test]
fn words_about_a_hand_in_a_name_or_a_comment_start_no_new_game() {
    let mut record = only("▲７六歩");
    // The text means "Black's pieces in hand: none", and usually stands beside a diagram.
    record.players[1] = "先手の持駒:なし".into();
    assert_eq!(only(as_kif(&record)), record);
    let commented = as_kif(&record).replace("手数----", "*後手の持駒：なし\n手数----");
    assert_eq!(only(commented).comment, "後手の持駒：なし");
}
