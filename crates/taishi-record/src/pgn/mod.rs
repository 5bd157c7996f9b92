//! PGN as XBoard writes and reads it. Its White is the first mover, our Black.

mod annotation;
mod lexer;
mod read;
mod san;
mod write;

pub use read::read;
pub use san::to_san;
pub use write::write;

/// Whether a line can only be PGN: a tag, or a game's first move.
pub(crate) fn recognises(line: &str) -> bool {
    let line = crate::text::narrow(line);
    let is_move = |rest: &str| rest.split_whitespace().next().is_some_and(san::looks_like_a_move);
    lexer::is_tag(&line) || line.strip_prefix("1.").is_some_and(is_move)
}
