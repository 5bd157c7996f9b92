//! What does not depend on KIF or PGN: encodings, limits, foreign files and lists of positions.

use taishi_core::Position;
use taishi_record::{Format, Reader, Record, pgn, text};

use crate::{Reading, as_kif, file, file_text, only, read, refusal};

#[test]
fn western_names_and_the_signs_of_shift_jis_survive() {
    assert_eq!(only(file("pgn-latin1-names.pgn")).players[0], "Conceição");
    let bytes =
        text::to_shift_jis(&(as_kif(&only(file("kif-sjis-twins.kifu"))) + "*−1\n")).unwrap();
    assert_eq!(only(bytes).plies[1].comment, "休憩は12時～13時\n－1");
}

#[test]
fn users_text_stays_text() {
    let record = only(file("pgn-control-characters.pgn"));
    assert!(!(as_kif(&record) + &pgn::write(&record)).contains('\u{1b}'));
    let again = only(as_kif(&record));
    // Comments that look like our notes on a score and a mark are still comments.
    assert_eq!(again.plies[0].comment, "#評価値=999");
    assert_eq!(again.plies[0].score, None);
    assert_eq!(again.plies[2].mark, None);
    // As a field of KIF each of these names would be misread, so each tag becomes a line of the comment.
    let tags = ["先手", "手合割", "*a", "1 ７六歩", "a：b"]
        .map(|name| (name.to_owned(), "x".to_owned()))
        .to_vec();
    let record = Record { tags, ..Record::new(Position::start()) };
    assert_eq!(only(as_kif(&record)).comment.lines().count(), 5);
}

#[test]
fn a_game_is_written_only_if_it_can_be_read_again() {
    // The main line has 10,500 plies, and with 19 variations as long the game has 210,000.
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
fn epd_is_a_position_and_a_mistyped_one_is_no_title() {
    assert_eq!(only(file("epd-opcodes.epd")).start.placement().count(), 42);
    let with_best_move = only(file_text("epd-opcodes.epd").replace("hmvc 0", "bm b6"));
    assert!(with_best_move.comment.starts_with("bm b6") && with_best_move.plies.is_empty());
    assert_eq!(with_best_move.start, only(file("epd-opcodes.epd")).start);
    let Reading { games, notes } =
        read(format!("Openings after 7g7f\n{}", file_text("bad-first-openings.txt")));
    assert_eq!(games.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(notes, ["line 1: taken for a title: Openings after 7g7f"]);
}

#[test]
fn the_first_game_is_read_without_the_rest() {
    /// A stream that repeats one game for ever, and fails the test if much of it is read.
    struct Endless {
        game: Vec<u8>,
        bytes_read: usize,
    }
    impl std::io::Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            assert!(self.bytes_read < 1 << 20, "it has read too far");
            let length = (&self.game[self.bytes_read % self.game.len()..]).read(buffer)?;
            self.bytes_read += length;
            Ok(length)
        }
    }
    let record = only(file("draw.pgn"));
    for format in Format::writable() {
        let reader =
            Reader::new(Endless { game: format.write(&record).unwrap().into(), bytes_read: 0 });
        assert_eq!(reader.take(3).filter(|entry| entry.record.is_ok()).count(), 3);
    }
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
        let latin_1: Vec<u8> = pgn.chars().map(|letter| letter as u8).collect();
        assert_eq!(only(latin_1).players[0], name);
    }
    let names = "羽生 藤井 森 林 谷川 佐藤 田中 中原 大山 升田 渡辺 豊島 永瀬 加藤 米長 丸山 郷田 深浦 久保 広瀬 里見 西山 伊藤 木村";
    for name in names.split(' ') {
        let pgn = text::to_shift_jis(&format!("[White \"{name}\"]\n\n1. c4 *\n")).unwrap();
        assert_eq!(only(pgn).players[0], name);
    }
}
