//! What the protocols have in common.

use super::lines::BadLine;
use super::runner::{Event, Runner};

pub(super) const NAME: &str = concat!("Taishi ", env!("CARGO_PKG_VERSION"));

pub(super) type Line = Result<String, BadLine>;

/// A session of a protocol. It is a plain state machine on one thread, so that its output lines can never
/// interleave.
pub(super) trait Protocol {
    fn on_line(&mut self, line: Line);
    fn on_end_of_input(&mut self);
    /// Handles an event from the engine's running job, such as a report or the final answer.
    fn on_event(&mut self, event: Event);
    fn runner(&mut self) -> &mut Runner;
    /// Whether the program may end, because the input is over and every command has been answered.
    fn is_finished(&self) -> bool;
}

/// Splits off a line's first word.
pub(super) fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    (word, rest.trim_start())
}
