//! Perft, the count of a position's move sequences, made parallel and interruptible.

use rayon::prelude::*;
use taishi_core::{Move, Position, Rules, Stop, perft};

use crate::ResourceError;
use crate::searcher::thread_pool;

/// A count this shallow takes a few milliseconds, so it is not split or interrupted.
const UNSPLIT_DEPTH: u32 = 4;

/// The perft count below each legal move, worked out on `threads` threads, or `None` if the work was stopped.
pub fn divide(
    position: &Position,
    rules: Rules,
    depth: u32,
    threads: usize,
    stop: &Stop,
) -> Result<Option<Vec<(Move, u64)>>, ResourceError> {
    let moves = if depth == 0 { Vec::new() } else { position.legal_moves(rules).to_vec() };
    let in_parallel = threads > 1;
    let move_with_count = |&mv: &Move| {
        let leaves = count(&position.after_unchecked(mv), rules, depth - 1, stop, in_parallel)?;
        Some((mv, leaves))
    };
    if in_parallel {
        Ok(thread_pool(threads)?.install(|| moves.par_iter().map(move_with_count).collect()))
    } else {
        Ok(moves.iter().map(move_with_count).collect())
    }
}

/// The perft count of a position, or `None` if the work was stopped or the count overflows.
fn count(
    position: &Position,
    rules: Rules,
    depth: u32,
    stop: &Stop,
    in_parallel: bool,
) -> Option<u64> {
    if depth <= UNSPLIT_DEPTH {
        return if stop.is_set() { None } else { Some(perft(position, rules, depth)) };
    }
    let moves = position.legal_moves(rules);
    let count_below =
        |&mv: &Move| count(&position.after_unchecked(mv), rules, depth - 1, stop, in_parallel);
    if in_parallel {
        moves.par_iter().map(count_below).try_reduce(|| 0, u64::checked_add)
    } else {
        moves.iter().try_fold(0_u64, |total, mv| total.checked_add(count_below(mv)?))
    }
}
