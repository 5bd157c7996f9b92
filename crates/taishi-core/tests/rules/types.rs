//! The small types: their text, their coordinates, and the checked ways to play a move.

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use taishi_core::{Color, File, Kind, Piece, Position, Rank, Rules, Square, Violation};

/// Asserts that each value parses from its own text, and that some other texts do not parse.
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
        assert_eq!(Square::at(file, rank), square);
        assert_eq!(format!("{file}{rank}"), square.to_string());
    }
}

#[test]
fn a_checked_move_that_is_illegal_changes_nothing() {
    let mut position = Position::start();
    let refused = position.play("5i5h".parse().unwrap(), Rules::Standard).unwrap_err();
    assert_eq!(refused.violation, Violation::OwnPiece(Kind::Elephant));
    assert_eq!(position, Position::start());
}

#[test]
fn every_way_to_play_a_move_gives_one_position_with_one_hash() {
    let start = Position::start();
    let mv = "7g7f".parse().unwrap();
    let mut played = start;
    played.play(mv, Rules::Standard).unwrap();
    let checked = start.after(mv, Rules::Standard).unwrap();
    let distinct = HashSet::from([start, played, checked, start.after_unchecked(mv)]);
    assert_eq!(distinct.len(), 2);
}
