//! The rules of shō shōgi: 9×9 shogi without drops, with a drunk elephant that promotes to a
//! second king.
//!
//! A [`Position`] lists and plays moves. A [`Game`] adds the history and the [`Rules`], and knows
//! when it is over and why.
//!
//! A *royal* is a king or a prince, which is a promoted elephant. A side with two royals may lose
//! either, so only a *lone* royal can be in check.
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
mod cpu;
mod game;
mod macros;
mod movegen;
mod notation;
mod position;
mod stop;
mod types;

pub use attacks::map::{AttackMap, AttackMaps};
pub use cpu::Cpu;
pub use game::Game;
pub use game::ending::{Circumstances, Cycle};
pub use game::history::Occurrences;
pub use game::outcome::{Outcome, Reason};
pub use game::rules::{ParseRulesError, Rules};
pub use movegen::MoveGenerator;
pub use movegen::perft::{perft, plain_perft};
pub use notation::names::{ParseNameError, is_same_option};
pub use notation::position_command::ParseGameError;
pub use notation::sfen::{START_SFEN, SfenError};
pub use position::Position;
pub use position::illegal::{IllegalMove, Violation};
pub use position::setup::SetupError;
pub use stop::{Stop, StopOnDrop};
pub use types::bitboard::{Bitboard, RANK_A, Squares};
pub use types::color::Color;
pub use types::lines::{File, Rank};
pub use types::material::{Material, ParseMaterialError};
pub use types::moves::{MAX_MOVES, Move, MoveList, ParseMoveError};
pub use types::piece::{Kind, Piece, Role};
pub use types::score::Score;
pub use types::square::Square;

/// Shortens a user's text, so that an error that quotes it stays one readable line.
///
/// ```
/// assert_eq!(taishi_core::excerpt("a\tb"), "a\\tb");
/// assert!(taishi_core::excerpt(&"x".repeat(500)).ends_with('…'));
/// ```
pub fn excerpt(text: &str) -> String {
    const MAX_LETTERS: usize = 60;
    let mut shown = String::new();
    for (index, letter) in text.chars().enumerate() {
        if index == MAX_LETTERS {
            shown.push('…');
            break;
        }
        if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}
