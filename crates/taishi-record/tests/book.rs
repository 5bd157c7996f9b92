//! YaneuraOu's format as other programs and people write it, and books made from games.

use taishi_core::{Game, Position, START_SFEN};
use taishi_record::book::{Book, HEADER, Index};

/// A book, and the text of each of its faults.
fn read(text: &str) -> (Book, Vec<String>) {
    let (book, faults) = Book::read(text.as_bytes()).unwrap();
    (book, faults.iter().map(ToString::to_string).collect())
}

/// The position after these moves from the start.
fn after(moves: &str) -> Position {
    *format!("startpos moves {moves}").parse::<Game>().unwrap().position()
}

/// The book's moves in the position after these `moves`, each with its count of games.
fn counts(book: &Book, moves: &str) -> Vec<(String, u64)> {
    book.moves(&after(moves)).iter().map(|known| (known.mv.to_string(), known.count)).collect()
}

fn book_of_games(text: &str, plies: usize) -> Book {
    let mut book = Book::default();
    for record in taishi_record::Reader::new(text.as_bytes()).records() {
        book.add_game(&record.unwrap(), plies);
    }
    book
}

#[test]
fn a_book_reads_the_same_however_it_was_saved() {
    let clean = format!("{HEADER}\nsfen {START_SFEN}\n7g7f 3c3d 30 20 4\n2g2f none 0 0 1\n");
    let (book, _) = read(&clean);
    assert_eq!(book.to_string(), clean);
    for text in [
        format!("\u{feff}{}\r\n\r\n", clean.replace('\n', "\r\n")),
        clean.replace(HEADER, ""),
        clean.replace("1.00\n", "1.00\n# NOE:1\n"),
        clean.replace(' ', " \t"),
        clean.replace(' ', "  "),
        clean.replace(" 30", "    30"),
        clean.replace(" - 1", " -").replace("none 0 0 1", "None none none "),
        clean.replace(" none 0 0 1", ""),
        clean.replace("sfen ", "ＳＦＥＮ　").replace("30 20", "+３０　20"),
        // The position comes twice, first as move 11. Its counts add up, and the deeper score stays.
        format!(
            "sfen {START_SFEN}1\n2g2f resign 0 0 1\n7g7f none 9 2 3\n{}",
            clean.replace("20 4\n2g2f none 0 0 1", "20 1")
        ),
    ] {
        assert_eq!(read(&text), (book.clone(), vec![]), "{text}");
    }
}

#[test]
fn comments_stay_with_what_they_are_about() {
    let (book, _) = read(&format!(
        "{HEADER}\n// top\nsfen {START_SFEN} # start\n2g2f none 1 1 1 worse\n7g7f none 9 1 1 //better\n#far\n"
    ));
    assert_eq!(
        book.to_string(),
        format!(
            "{HEADER}\n// top\nsfen {START_SFEN}\n# start\n7g7f none 9 1 1\n//better\n#far\n2g2f none 1 1 1\n#worse\n"
        )
    );
}

#[test]
fn a_comment_that_ends_in_a_control_character_is_written_as_it_reads_back() {
    let (book, _) = read(&format!("{HEADER}\nsfen {START_SFEN}\n7g7f none 9 1 1 #good\u{7}\n"));
    assert!(book.to_string().ends_with("\n#good\n"));
}

#[test]
fn each_bad_line_is_named_and_the_rest_are_kept() {
    let (book, faults) = read(&format!(
        "{HEADER}\nsfen {START_SFEN}\n2h2c none 99 9 9\n7g7f none x 1 1\n2g2f 2f2e 1 1 1\nP*5e none 0 0 1\n\
         1g1f none 0 0 1\nsfen 9/9 b\n9g9f none 0 0 1\nsfen {}\n3c3d none 0 0 -1\n",
        after("7g7f")
    ));
    let expected = [
        "line 3: 2h2c is illegal",
        "line 4: 'x' is not a score",
        "line 5: the reply is left out: 2f2e is illegal",
        "line 6: ",
        "line 8: ",
        "line 11: '-1' is not a count",
    ];
    assert_eq!(faults.len(), expected.len(), "{faults:?}");
    for (fault, start) in faults.iter().zip(expected) {
        assert!(fault.starts_with(start), "{fault}");
    }
    assert_eq!(counts(&book, ""), [("2g2f".into(), 1), ("1g1f".into(), 1)]);
}

#[test]
fn what_is_no_book_of_this_game_is_refused_whole() {
    let shogi =
        "sfen lnsgkgsnl/1r7/pppppp1pp/6p2/9/2P6/PP1PPPPPP/7R1/LNSGKGSNL b Bb 5\nB*4e none 0 0 1\n";
    for (text, cause) in [
        (String::new(), "not an opening book"),
        ("startpos moves 7g7f".into(), "not an opening book"),
        (HEADER.replace("1.00", "2.00"), "only #YANEURAOU-DB2016 1.00 is read"),
        (format!("{HEADER}\n7g7f none 0 0 1"), "line 2: expected 'sfen'"),
        (format!("{HEADER}\n{}", shogi.repeat(200)), "standard shogi"),
    ] {
        let error = Book::read(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn games_that_transpose_share_a_position_and_a_repetition_counts_once() {
    let book = book_of_games(
        "startpos moves 7g7f 3c3d 2g2f 8c8d 2f2e\n\
         startpos moves 2g2f 3c3d 7g7f 8c8d 2f2e\n\
         startpos moves 2h3h 8b7b 3h2h 7b8b 2h3h 8b7b\n",
        5,
    );
    assert_eq!(counts(&book, "7g7f 3c3d 2g2f"), [("8c8d".into(), 2)]);
    assert!(counts(&book, "").iter().all(|&(_, count)| count == 1));
    assert_eq!(book_of_games("startpos moves 7g7f 3c3d 2g2f", 2).len(), 2);
    let text = book.to_string();
    assert!(text.lines().filter(|line| line.starts_with("sfen ")).is_sorted());
}

#[test]
fn variations_are_known_but_not_counted() {
    let book = book_of_games("1. c4 g6 ( 1... b6 2. h4 ) *", 20);
    assert_eq!(counts(&book, "7g7f"), [("3c3d".into(), 1), ("8c8d".into(), 0)]);
    assert_eq!(counts(&book, "7g7f 8c8d"), [("2g2f".into(), 0)]);
}

/// Reads a book in `tests/data`. It gives each move of one position as `MOVE SCORE DEPTH COUNT`, and the
/// file's faults.
fn in_file(name: &str, moves: &str) -> (Vec<String>, Vec<String>) {
    let file =
        std::fs::File::open(format!("{}/tests/data/book-{name}.db", env!("CARGO_MANIFEST_DIR")));
    let (index, faults) = Index::read(file.unwrap()).unwrap();
    let known = index.moves(&after(moves)).into_iter();
    let known =
        known.map(|known| format!("{} {} {} {}", known.mv, known.score, known.depth, known.count));
    (known.collect(), faults.iter().map(ToString::to_string).collect())
}

#[test]
fn other_programs_books_are_read() {
    for (name, moves, expected) in [
        ("empty-fields", "", &["7g7f 0 0 60", "2g2f 0 0 25"][..]),
        ("flipped", "7g7f", &["8c8d 10 20 5"]),
        ("unscored-move", "", &["7g7f -20 17 1", "1i1h 0 0 1"]),
        ("no-move-line", "", &["7g7f 3 17 120"]),
    ] {
        let (known, faults) = in_file(name, moves);
        assert_eq!(known, expected, "{name}");
        assert!(faults.is_empty(), "{name}: {faults:?}");
    }
}

#[test]
fn a_book_that_is_cut_short_or_of_standard_shogi_is_called_so() {
    let (_, faults) = in_file("cut-short", "");
    assert!(faults[0].contains("promises 3 positions, and the file has 1"));
    let (_, faults) = in_file("standard-shogi", "");
    assert!(faults[0].contains("line 2: this is a book of standard shogi"));
    // Our own book from that start position says that it is shō shōgi, and so has no fault.
    let own = book_of_games(
        "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b moves 7g7f # shoshogi",
        1,
    );
    let (copy, faults) = read(&own.to_string());
    assert_eq!((copy.to_string(), faults), (own.to_string(), vec![]));
}
