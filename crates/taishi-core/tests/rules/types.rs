use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use taishi_core::{Color, File, Kind, Piece, Position, Rank, Rules, Square, Violation};

fn read_back<T: Copy + Debug + Display + FromStr + PartialEq>(all: &[T]) {
    for &value in all {
        assert_eq!(value.to_string().parse().ok(), Some(value));
    }
    for text in ["", "0", "+G", "7g7f", "é"] {
        assert!(text.parse::<T>().is_err(), "{text}");
    }
}

#[test]
fn every_small_type_reads_back_what_it_displays() {
    read_back(&Square::ALL);
    read_back(&File::ALL);
    read_back(&Rank::ALL);
    read_back(&Color::ALL);
    read_back(&Kind::ALL);
    read_back(&Color::ALL.map(|color| Kind::ALL.map(|kind| Piece { color, kind })).concat());
    assert_eq!("0a".parse::<Square>().unwrap_err().to_string(), "'0a' is not a square, such as 7g");
}

#[test]
fn a_square_is_where_its_file_and_rank_cross() {
    for square in Square::ALL {
        let (file, rank) = (square.file(), square.rank());
        assert_eq!((Square::at(file, rank), format!("{file}{rank}")), (square, square.to_string()));
    }
}

#[test]
fn a_checked_move_that_is_illegal_changes_nothing() {
    let mut position = Position::start();
    let refused = position.play("5i5h".parse().unwrap(), Rules::Standard).unwrap_err();
    assert_eq!(
        (refused.violation, position),
        (Violation::OwnPiece(Kind::Elephant), Position::start())
    );
    let mv = "7g7f".parse().unwrap();
    let next = position.after(mv, Rules::Standard).unwrap();
    position.play(mv, Rules::Standard).unwrap();
    assert_eq!(
        HashSet::from([position, next, Position::start().after_unchecked(mv), Position::start()])
            .len(),
        2
    );
}
