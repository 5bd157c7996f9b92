//! PGN: its comments, variations and notations, and where one game ends and the next starts.

use taishi_core::Color;
use taishi_record::{Record, pgn};

use crate::{Reading, ending, file, file_text, moves, only, read, refusal};

#[test]
fn pgn_numbers_a_game_that_white_starts() {
    let record = only(file("pgn-white-first-number.txt"));
    assert!(pgn::write(&record).contains("1... g6 2. h4 b6"));
    assert_eq!(only(pgn::write(&record)), record);
}

#[test]
fn programs_comments_give_scores_times_and_only_a_stated_reason() {
    // Each move's centipawns, seconds and comment.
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
    assert_eq!(facts(&record).pop(), Some((-120, 2, String::new())));
    assert_eq!(record.ending, ending(Some(Color::Black), "Black resigns"));
    let record = only(file("pgn-last-comment.pgn"));
    assert_eq!(record.plies[2].comment, "[%clk 0:09:50]");
    assert_eq!(record.ending, ending(Some(Color::Black), ""));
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
        .games
        .iter()
        .map(|game| game.as_ref().map(moves).map_err(|error| error.line))
        .collect();
    assert_eq!(games, [Err(4), Ok("6g6f 3c3d 5g5f".into()), Ok("4g4f".into())]);
    let Reading { games, notes } = read("1. h4 * {so far}\nSecond game\n1. c4 1-0 1. a4 0-1");
    assert_eq!(games.len(), 3);
    assert_eq!(notes.len(), 1);
    assert_eq!(games[0].as_ref().unwrap().plies[0].comment, "so far");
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
fn the_standard_tag_gives_the_reason_for_a_result() {
    let text = file_text("pgn-termination.pgn");
    assert_eq!(only(&text).ending, ending(Some(Color::Black), "time forfeit"));
    assert_eq!(only(text.replace("time forfeit", "Normal")).ending, ending(Some(Color::Black), ""));
}
