//! What long work tells its caller as it goes.

use crate::{Bounds, Report};

/// News of work in hand. A callback gets it on the thread that started the work.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// There is nothing new. This comes many times a second, so that the callback can stop the work.
    Working,
    /// A search has finished a depth, or found a new bound during a long one.
    Depth(&'a Report),
    /// A proof has come further.
    Proving(Bounds),
    /// Work on many positions, such as a review, has finished one more.
    Positions {
        /// How many positions are finished. Work that makes two passes counts each position twice.
        done: usize,
        /// How many positions there are in all.
        total: usize,
    },
    /// A review has had a quick look at every position. These are Black's expected results in them, out of 100.
    Glanced(&'a [f64]),
}
