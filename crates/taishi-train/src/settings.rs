//! What a run was given, as a line of `NAME: VALUE` for each setting.

use std::str::FromStr;

pub(crate) const EPOCHS: &str = "the number of epochs";

pub(crate) fn recorded<T: FromStr>(settings: &str, name: &str) -> Option<T> {
    settings.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")?.parse().ok())
}

/// Each setting whose value has changed.
pub(crate) fn differences(then: &str, now: &str) -> Vec<String> {
    let describe = |(then, now): (&str, &str)| {
        let ((name, then), (_, now)) = (then.split_once(": ")?, now.split_once(": ")?);
        (then != now).then(|| format!("{name} was {then} and is now {now}"))
    };
    then.lines().zip(now.lines()).filter_map(describe).collect()
}
