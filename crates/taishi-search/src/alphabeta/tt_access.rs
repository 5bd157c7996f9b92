//! How a node reads and writes the transposition table, allowing for what the position's hash leaves out:
//! the idle plies and the game's move limit.
//!
//! An *idle ply* is a move that is not a capture, a promotion or a pawn move. The static evaluation fades
//! towards zero as idle plies accumulate, so one position can have different scores.

use taishi_core::Position;

use super::Worker;
use super::node::Query;
use crate::eval::is_mop_up;
use crate::params;
use crate::transposition::Entry;
use crate::value::{MATE, is_decisive, is_valid};

/// Idle plies beyond this number are grouped into stages of `IDLE_STAGE_PLIES`. A position has a different key
/// in each stage.
const IDLE_STAGES_START: u32 = 8;
const IDLE_STAGE_PLIES: u32 = 16;

impl Worker<'_> {
    /// The position's entry, unless it claims a mate that would come after the game's move limit.
    #[inline(always)]
    pub(super) fn probe_tt(&self, position: &Position, ply: usize) -> Option<Entry> {
        let entry = self.tt.probe(self.tt_key(position), ply)?;
        let mate_ply = (MATE - entry.value.abs()) as usize;
        let mates_too_late = is_decisive(entry.value) && mate_ply > self.move_limit_ply;
        if mates_too_late { None } else { Some(entry) }
    }

    #[inline(always)]
    pub(super) fn store_tt(&self, position: &Position, ply: usize, entry: Entry) {
        debug_assert!(is_valid(entry.value), "{entry:?}");
        self.tt.store(self.tt_key(position), ply, entry);
    }

    /// Whether an entry's score answers a null-window query, so that the node needs no search.
    #[inline(always)]
    pub(super) fn allows_tt_cutoff(&self, entry: Entry, query: Query) -> bool {
        // A search that was asked for a mate accepts a mate score from an entry of any depth. Other searches do
        // not, since doing so costs playing strength.
        let is_deep_enough =
            entry.depth >= query.depth || (self.shared.limits.mate.is_some() && entry.is_a_mate());
        is_deep_enough && entry.bound.settles(entry.value, query.beta)
    }

    /// The position's hash, mixed with the stage that the count of idle plies has reached. Evaluations fade over
    /// idle plies, so a score from a much earlier stage does not hold. Only the low bits change, so the bucket
    /// is still the one that was prefetched by the plain hash.
    #[inline(always)]
    fn tt_key(&self, position: &Position) -> u64 {
        let idle_plies = self.path.idle_plies().min(params::IDLE_PLIES_CAP);
        let stage = idle_plies.saturating_sub(IDLE_STAGES_START) / IDLE_STAGE_PLIES;
        // The mop-up evaluation does not fade.
        let salt = if stage == 0 || is_mop_up(position) { 0 } else { stage };
        position.hash() ^ u64::from(salt)
    }
}
