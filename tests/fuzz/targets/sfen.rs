#![no_main]

use taishi_core::{Position, Rules};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for position in [text.parse(), Position::from_fen(text)].into_iter().flatten() {
        assert_eq!(position.to_string().parse(), Ok(position));
        let moves = position.legal_moves(Rules::Standard);
        assert_eq!(taishi_core::perft(&position, Rules::Standard, 1), moves.len() as u64);
    }
});
