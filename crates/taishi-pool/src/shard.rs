//! Sharing a job between machines.

use std::str::FromStr;

/// One of several disjoint parts of a job: the items for which `number % count == index`. It is written `I/N`,
/// with `I` from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// The index of this part, from 0.
    pub index: u32,
    /// How many parts there are.
    pub count: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (number, count) = text.split_once('/')?;
            let index = number.parse::<u32>().ok()?.checked_sub(1)?;
            let count = count.parse().ok()?;
            (index < count).then_some(Self { index, count })
        };
        read().ok_or("expected I/N with I from 1 to N, as in 2/8")
    }
}
