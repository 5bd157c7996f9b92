use arrayvec::ArrayVec;
use taishi_core::{AttackMap, Color, Move, Position, Role, attacks};

use crate::alphabeta::params;
use crate::transposition::Entry;
use crate::value::is_decisive;

/// What a parent asks of a child.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub(super) ply: usize,
    pub(super) depth: i32,
    pub(super) alpha: i32,
    pub(super) beta: i32,
    /// Whether the first move is expected to refute the parent's.
    pub(super) expects_cutoff: bool,
    /// A move to leave out, when asking whether any other is as good.
    pub(super) excluded: Option<Move>,
}

impl Query {
    /// Asks only whether the score reaches `beta`.
    #[inline(always)]
    pub(super) const fn null_window(
        ply: usize,
        depth: i32,
        beta: i32,
        expects_cutoff: bool,
    ) -> Self {
        Self { ply, depth, alpha: beta - 1, beta, expects_cutoff, excluded: None }
    }

    /// Asks for the exact score, if it lies within the window.
    #[inline(always)]
    pub(super) const fn exact(ply: usize, depth: i32, alpha: i32, beta: i32) -> Self {
        Self { ply, depth, alpha, beta, expects_cutoff: false, excluded: None }
    }
}

/// A node being searched.
pub(super) struct Node<'a> {
    pub(super) position: &'a Position,
    pub(super) query: Query,
    pub(super) entry: Option<Entry>,
    pub(super) raw_eval: i32,
    /// The static evaluation, or none in check.
    pub(super) eval: Option<i32>,
    /// Whether the evaluation has risen since our last turn.
    pub(super) improving: bool,
    /// What the opponent's last move lost by the evaluation, unless either side was in check.
    pub(super) opponent_loss: Option<i32>,
    /// How hard we press the opponent's royal, and how hard ours is pressed. With an attack under
    /// way, one quiet move can change the score by much.
    pub(super) attack: i32,
    pub(super) danger: i32,
    /// Whether the position is, or has been, on a principal variation.
    pub(super) was_pv: bool,
    pub(super) moves_searched: i32,
    pub(super) best_value: i32,
    /// The best move, once one has beaten alpha.
    pub(super) best_move: Option<Move>,
}

impl Node<'_> {
    #[inline(always)]
    pub(super) fn tt_move(&self) -> Option<Move> {
        self.entry?.best_move
    }

    /// As much of the opponent's loss as the margins of pruning count.
    #[inline(always)]
    pub(super) fn recent_gain(&self) -> i32 {
        let (least, most) = params::OPPONENT_LOSS_BOUNDS;
        self.opponent_loss.unwrap_or(0).clamp(least, most)
    }

    /// The static evaluation, improved by what the transposition table knows.
    #[inline(always)]
    pub(super) fn estimate(&self) -> Option<i32> {
        Some(refine(self.eval?, self.entry))
    }
}

/// How many of the squares beside a side's lone royal are attacked, up to four.
#[inline(always)]
pub(super) fn pressure_on(side: Color, position: &Position, attackers: &AttackMap) -> i32 {
    let Some(royal) = position.lone_royal(side) else { return 0 };
    (attacks::steps(side, Role::Royal, royal) & attackers.once).len().min(4) as i32
}

#[inline(always)]
pub(super) fn refine(eval: i32, entry: Option<Entry>) -> i32 {
    match entry {
        Some(entry) if !is_decisive(entry.value) && entry.bound.settles(entry.value, eval) => {
            entry.value
        }
        _ => eval,
    }
}

/// A cutoff's excess over beta is less sure than the cutoff, the more so the shallower the search.
#[inline(always)]
pub(super) fn softened(value: i32, beta: i32, depth: i32) -> i32 {
    if value > beta && !is_decisive(value) && !is_decisive(beta) {
        (value * depth + beta) / (depth + 1)
    } else {
        value
    }
}

/// The moves that were searched in vain, as many as are worth blaming.
pub(super) type Failures = ArrayVec<Move, 32>;

/// A move about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) mv: Move,
    pub(super) is_quiet: bool,
    /// How well it has done before, and for most quiet moves also what the policy thinks of it.
    pub(super) promise: i32,
}
