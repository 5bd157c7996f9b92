use rayon::prelude::*;
use taishi_core::{Move, Position, Rules, Stop, perft};

use crate::ResourceError;
use crate::searcher::thread_pool;

/// A count this shallow takes a few milliseconds, so it is not split or interrupted.
const UNSPLIT_DEPTH: u32 = 4;

/// Perft for each legal move, on `threads` threads, or none if it was stopped.
pub fn divide(
    position: &Position,
    rules: Rules,
    depth: u32,
    threads: usize,
    stop: &Stop,
) -> Result<Option<Vec<(Move, u64)>>, ResourceError> {
    let moves = if depth == 0 { Vec::new() } else { position.legal_moves(rules).to_vec() };
    let branch = |&mv: &Move| {
        Some((mv, count(&position.after_unchecked(mv), rules, depth - 1, stop, threads > 1)?))
    };
    if threads <= 1 {
        return Ok(moves.iter().map(branch).collect());
    }
    Ok(thread_pool(threads)?.install(|| moves.par_iter().map(branch).collect()))
}

fn count(position: &Position, rules: Rules, depth: u32, stop: &Stop, splits: bool) -> Option<u64> {
    if depth <= UNSPLIT_DEPTH {
        return (!stop.is_set()).then(|| perft(position, rules, depth));
    }
    let moves = position.legal_moves(rules);
    let below = |&mv: &Move| count(&position.after_unchecked(mv), rules, depth - 1, stop, splits);
    if splits {
        moves.par_iter().map(below).try_reduce(|| 0, u64::checked_add)
    } else {
        moves.iter().try_fold(0_u64, |total, mv| total.checked_add(below(mv)?))
    }
}
