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

impl Shard {
    /// The only part of a job that is not shared.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Whether this part is all of the job.
    pub fn is_whole(self) -> bool {
        self == Self::WHOLE
    }

    /// Whether the job has such a part.
    pub const fn is_valid(self) -> bool {
        self.index < self.count
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (number, count) = text.split_once('/')?;
            let index = number.parse::<u32>().ok()?.checked_sub(1)?;
            let count = count.parse().ok()?;
            Some(Self { index, count }).filter(|shard| shard.is_valid())
        };
        read().ok_or("expected I/N with I from 1 to N, as in 2/8")
    }
}
