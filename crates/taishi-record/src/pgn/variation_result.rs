//! PGN gives a variation no result, so ours ends in a command such as `{[%result 1-0 checkmate]}`.

use super::tags::{result, result_word};
use crate::{Ending, one_line};

const COMMAND: &str = "[%result ";

pub(super) fn read(comment: &str) -> Option<Ending> {
    let arguments = comment.trim().strip_prefix(COMMAND)?.strip_suffix(']')?;
    let (word, reason) = arguments.split_once(' ').unwrap_or((arguments, ""));
    Some(Ending { reason: reason.into(), ..result(word)? })
}

pub(super) fn write(ending: &Ending) -> String {
    // No comment can hold a closing brace.
    let reason = one_line(&ending.reason).replace('}', ")");
    let arguments = format!("{} {reason}", result_word(Some(ending)));
    format!("{{{COMMAND}{}]}}", arguments.trim_end())
}
