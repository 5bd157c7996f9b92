//! The times after a move. In `( 1:16/00:03:20)`, the move took 1 minute and 16 seconds, and its
//! player has used 3 minutes and 20 seconds in all.

use std::fmt::Write;
use std::time::Duration;

/// Takes the times that may follow a move, and the `+` that may follow them. It gives the move's own
/// time, and the rest of the text.
pub(super) fn take(text: &str) -> (Option<Duration>, &str) {
    let (time, rest) = match take_brackets(text) {
        Some((time, rest)) => (Some(time), rest),
        None => (None, text),
    };
    (time, rest.trim_start().trim_start_matches('+'))
}

fn take_brackets(text: &str) -> Option<(Duration, &str)> {
    let (times, rest) = text.trim_start().strip_prefix('(')?.split_once(')')?;
    let spent = times.split('/').next().filter(|spent| spent.contains(':'))?;
    let mut seconds = 0_u32;
    for part in spent.split(':') {
        // A fraction of a second is dropped.
        let whole = part.split('.').next()?.trim().parse().ok()?;
        seconds = seconds.checked_mul(60)?.checked_add(whole)?;
    }
    Some((Duration::from_secs(seconds.into()), rest))
}

pub(super) fn write(text: &mut String, spent: Duration, total: Duration) {
    let spent = spent.as_secs();
    let total = total.as_secs();
    let _ = write!(text, "   ({:>2}:{:02}", spent / 60, spent % 60);
    let _ = write!(text, "/{:02}:{:02}:{:02})", total / 3600, total / 60 % 60, total % 60);
}
