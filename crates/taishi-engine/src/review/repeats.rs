//! Finds the mistakes that have one cause. A capture that nobody sees makes a mistake of every move until it is seen.

use super::{Cost, Judgement};

/// A series of mistakes ends once this many plies pass without another. That leaves room for the player to answer a
/// check or to recapture in between.
const MAX_GAP_PLIES: usize = 6;

/// Points each repeated mistake to the first mistake of its series.
pub(super) fn link(moves: &mut [Judgement]) {
    for index in 0..moves.len() {
        let (earlier, later) = moves.split_at_mut(index);
        let judgement = &mut later[0];
        // A mistake is compared with the first of each series, so that a series cannot drift to another cause.
        let recent = earlier.iter().rev().take(MAX_GAP_PLIES);
        let mut firsts = recent.map(|recent| &earlier[recent.repeats.unwrap_or(recent.ply) - 1]);
        judgement.repeats =
            firsts.find(|first| has_the_same_cause(first, judgement)).map(|first| first.ply);
    }
}

/// Whether two moves are mistakes of one player that overlook the same piece, or the same better move.
fn has_the_same_cause(first: &Judgement, later: &Judgement) -> bool {
    if first.side != later.side || first.lapse.is_none() || later.lapse.is_none() {
        return false;
    }
    let has_the_same_answer = first.better.first() == later.better.first();
    match later.cost {
        None | Some(Cost::MissesWin) => has_the_same_answer,
        Some(Cost::MissesGain(..)) => {
            has_the_same_answer || first.stakes.missed == later.stakes.missed
        }
        // A move that does harm of another kind is a new mistake, even if the better move is still the same.
        Some(Cost::Loses(..)) => first.stakes.lost == later.stakes.lost,
        Some(Cost::AllowsMate(_)) => {
            has_the_same_answer && matches!(first.cost, Some(Cost::AllowsMate(_)))
        }
        Some(Cost::LetsElephantPromote) => first.cost == later.cost,
    }
}
