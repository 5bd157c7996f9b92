//! Playing from an opening book, and growing one by search.
//!
//! ```
//! use taishi_engine::{Game, Knowledge, book};
//!
//! let (knowledge, game) = (Knowledge::default(), Game::default());
//! let known = book::moves(knowledge.book(), &game, book::USUAL_MARGIN);
//! assert!(known.iter().filter(|candidate| candidate.is_playable).count() > 1);
//! ```

mod deepening;
mod graph;
mod play;

pub use deepening::Deepening;
pub(crate) use play::choose;
pub use play::{Candidate, USUAL_MARGIN, moves};
pub use taishi_record::book::{Book, BookMove, Index};
