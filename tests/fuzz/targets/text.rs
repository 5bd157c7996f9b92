//! Positions, games and books: whatever has been read can be written, and reads back the same.

use taishi_core::{Position, Rules};
use taishi_record::book::Book;
use taishi_record::{Reader, Record, kif, pgn};

pub fn games(bytes: &[u8]) {
    let moves = |record: &Record| record.plies.iter().map(|ply| ply.mv).collect::<Vec<_>>();
    for mut record in Reader::new(bytes).records().flatten() {
        record.judge_again(Rules::BareKing);
        for text in [pgn::write(&record), kif::write(&record, kif::Charset::Utf8)] {
            let again: Vec<_> = Reader::new(text.as_bytes())
                .records()
                .map(|game| moves(&game.expect(&text)))
                .collect();
            assert_eq!(again, [moves(&record)], "{text}");
        }
    }
}

pub fn book(bytes: &[u8]) {
    if let Ok((book, _)) = Book::read(bytes) {
        let text = book.to_string();
        let (again, faults) = Book::read(text.as_bytes()).expect(&text);
        assert_eq!((again.to_string(), faults), (text, Vec::new()));
    }
}

pub fn position(text: &str) {
    for position in [text.parse(), Position::from_fen(text)].into_iter().flatten() {
        assert_eq!(position.to_string().parse(), Ok(position));
        let moves = position.legal_moves(Rules::Standard);
        assert_eq!(taishi_core::perft(&position, Rules::Standard, 1), moves.len() as u64);
    }
}
