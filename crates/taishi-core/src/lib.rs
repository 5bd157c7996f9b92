//! The rules of shō shōgi: 9×9 shogi without drops, with a drunk elephant that promotes to a
//! second king.
//!
//! A [`Position`] lists and plays moves. A [`Game`] adds the history and the [`Rules`], and knows
//! when it is over and why.
//!
//! ```
//! use taishi_core::{Color, Game, Position, Reason, Rules};
//!
//! assert_eq!(Position::start().legal_moves(Rules::Standard).len(), 26);
//!
//! let mut game = Game::new("4k4/9/4PG3/9/9/9/9/9/4K4 b - 1".parse()?, Rules::Standard);
//! game.play("4c5b".parse()?)?;
//! let outcome = game.outcome().expect("that was mate");
//! assert_eq!((outcome.winner, outcome.reason), (Some(Color::Black), Reason::Checkmate));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod attacks;
mod bitboard;
mod color;
mod count;
mod ending;
mod game;
mod game_text;
mod geometry;
mod history;
mod illegal;
mod lines;
mod material;
mod movegen;
mod moves;
mod names;
mod outcome;
mod perft;
mod piece;
mod position;
mod rules;
mod score;
mod setup;
mod sfen;
mod sliders;
mod square;
mod symmetry;
mod table;
mod zobrist;

pub use bitboard::{Bitboard, Squares};
pub use color::Color;
pub use ending::{Circumstances, Cycle};
pub use game::Game;
pub use game_text::ParseGameError;
pub use history::Occurrences;
pub use illegal::{IllegalMove, Violation};
pub use lines::{File, Rank};
pub use material::{Material, ParseMaterialError};
pub use movegen::MoveGenerator;
pub use moves::{MAX_MOVES, Move, MoveList, ParseMoveError};
pub use names::ParseNameError;
pub use outcome::{Outcome, Reason};
pub use perft::{perft, plain_perft};
pub use piece::{Kind, Piece, Role};
pub use position::Position;
pub use rules::{ParseRulesError, Rules};
pub use score::Score;
pub use setup::SetupError;
pub use sfen::{START_SFEN, SfenError};
pub use square::Square;

/// Shortens a user's text, so that an error that quotes it stays one readable line.
///
/// ```
/// assert_eq!(taishi_core::excerpt("a\tb"), "a\\tb");
/// assert!(taishi_core::excerpt(&"x".repeat(500)).ends_with('…'));
/// ```
pub fn excerpt(text: &str) -> String {
    const LIMIT: usize = 60;
    let mut shown = String::new();
    for (index, letter) in text.chars().enumerate() {
        if index == LIMIT {
            shown.push('…');
            break;
        } else if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}
