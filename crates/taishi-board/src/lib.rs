//! The requests that the web board makes, and their answers. Each type serialises as the JSON of its route under
//! `/api`.
//!
//! This crate stores no game. The page holds the game, and sends it with each request about rules, notation or a
//! search.
//!
//! ```
//! use taishi_board::{GameRequest, describe};
//!
//! let view = describe(&GameRequest::new("startpos moves 7g7f", "standard"))?;
//! assert_eq!((view.turn, view.legal.len()), ("white", 26));
//! # Ok::<(), taishi_board::Error>(())
//! ```

#[cfg(test)]
mod declarations;
mod endings;
mod error;
mod explorer;
mod moves;
mod pictures;
mod positions;
mod records;
mod refusal;
mod routes;
mod searches;
mod updates;

pub use error::Error;
pub use positions::{GameRequest, PositionView, describe};
pub use refusal::Refusal;
pub use routes::{Answer, ROUTES, Route};
pub use searches::Search;
