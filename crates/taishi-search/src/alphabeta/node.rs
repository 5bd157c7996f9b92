//! The state of one node: the arguments from its parent, what its search has found, and the move being searched.
//!
//! A *royal* is a king or a prince. The *policy* is a small network that scores quiet moves for move ordering.

use arrayvec::ArrayVec;
use taishi_core::{AttackMap, Color, Move, Position, Role, attacks};

use super::MAX_PLY;
use crate::params;
use crate::transposition::Entry;
use crate::value::{INFINITE, is_decisive};

/// The usual arguments of an alpha-beta function, which a parent node passes to a child.
#[derive(Clone, Copy)]
pub(super) struct Query {
    /// The distance from the root.
    pub(super) ply: usize,
    /// The plies left to search. In quiescence it is zero or negative.
    pub(super) depth: i32,
    pub(super) alpha: i32,
    pub(super) beta: i32,
    /// Whether this is an expected cut node, which should fail high on one of its first moves.
    pub(super) cut_node: bool,
    /// The move that a singular search leaves out, to ask whether any other move is as good.
    pub(super) excluded: Option<Move>,
}

impl Query {
    /// Asks only whether the score reaches `beta`.
    #[inline(always)]
    pub(super) const fn null_window(ply: usize, depth: i32, beta: i32, cut_node: bool) -> Self {
        Self { ply, depth, alpha: beta - 1, beta, cut_node, excluded: None }
    }

    /// Asks for the exact score, if it lies between `alpha` and `beta`.
    #[inline(always)]
    pub(super) const fn window(ply: usize, depth: i32, alpha: i32, beta: i32) -> Self {
        Self { ply, depth, alpha, beta, cut_node: false, excluded: None }
    }

    /// Asserts, in a debug build, what must hold on entering any node.
    #[inline(always)]
    pub(super) fn debug_assert_valid<const PV: bool>(self) {
        let Self { ply, alpha, beta, cut_node, excluded, .. } = self;
        debug_assert!(ply < MAX_PLY);
        debug_assert!(-INFINITE <= alpha && alpha < beta && beta <= INFINITE, "({alpha}, {beta})");
        if PV {
            debug_assert!(!cut_node, "a PV node is not expected to fail high");
            debug_assert!(excluded.is_none(), "a singular search has a null window");
        } else {
            debug_assert_eq!(alpha, beta - 1, "only a PV node has an open window");
        }
    }
}

/// A node of the main search, while its moves are searched.
pub(super) struct Node<'a> {
    pub(super) position: &'a Position,
    /// The parent's query as it now stands: alpha rises with each best move, and the depth may be adjusted.
    pub(super) query: Query,
    pub(super) tt_entry: Option<Entry>,
    /// The evaluator's own score, which is kept only to be stored in the transposition table.
    pub(super) raw_eval: i32,
    /// The static evaluation, or `None` in check.
    pub(super) eval: Option<i32>,
    /// Whether the static evaluation has risen since our last turn.
    pub(super) improving: bool,
    /// By how much the opponent's last move lowered their own static evaluation. It is negative if the move
    /// gained, and `None` if the side to move is in check in either position.
    pub(super) opponent_loss: Option<i32>,
    /// How many squares beside the opponent's royal we attack. With an attack under way, one quiet move can
    /// change the score greatly.
    pub(super) king_attack: i32,
    /// How many squares beside our own royal the opponent attacks.
    pub(super) king_danger: i32,
    /// Whether this is a PV node, or the transposition table says that the position has been one.
    pub(super) tt_pv: bool,
    pub(super) moves_searched: i32,
    pub(super) best_value: i32,
    /// The best move, once one has raised alpha.
    pub(super) best_move: Option<Move>,
}

impl Node<'_> {
    /// The transposition table's move. It may be illegal here, since two positions can share an entry.
    #[inline(always)]
    pub(super) fn tt_move(&self) -> Option<Move> {
        self.tt_entry?.best_move
    }

    /// The opponent's loss, clamped to the range that the pruning margins take into account.
    #[inline(always)]
    pub(super) fn clamped_opponent_loss(&self) -> i32 {
        let (least, most) = params::OPPONENT_LOSS_BOUNDS;
        self.opponent_loss.unwrap_or(0).clamp(least, most)
    }

    /// The best guess at the node's score without a search, or `None` in check.
    #[inline(always)]
    pub(super) fn estimate(&self) -> Option<i32> {
        Some(refine_by_tt(self.eval?, self.tt_entry))
    }
}

/// A move that is about to be searched, or pruned.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) mv: Move,
    /// Whether the move is neither a capture nor a promotion.
    pub(super) is_quiet: bool,
    /// The move's history score, plus for most quiet moves a term from the policy. It is near zero for an
    /// ordinary move, and the higher it is, the less the move is reduced or pruned.
    pub(super) stat_score: i32,
}

/// The first moves of a node that were searched and did not raise alpha. After a cutoff they get a history penalty.
pub(super) type FailedMoves = ArrayVec<Move, 32>;

/// How many of the squares beside a side's lone royal the `attackers` attack, up to a cap.
/// A side with two royals can afford to lose one, so for it the count is zero.
#[inline(always)]
pub(super) fn pressure_on(side: Color, position: &Position, attackers: &AttackMap) -> i32 {
    let Some(royal) = position.lone_royal(side) else { return 0 };
    let attacked_neighbours = attacks::steps(side, Role::Royal, royal) & attackers.once;
    attacked_neighbours.len().min(params::KING_PRESSURE_CAP) as i32
}

/// The transposition table's score if the entry's bound shows that this score is more accurate than `eval`, or
/// else `eval`.
#[inline(always)]
pub(super) fn refine_by_tt(eval: i32, tt_entry: Option<Entry>) -> i32 {
    match tt_entry {
        Some(entry) if !is_decisive(entry.value) && entry.bound.settles(entry.value, eval) => {
            entry.value
        }
        _ => eval,
    }
}

/// Pulls a score that failed high towards beta, to (value × depth + beta) / (depth + 1). The excess over
/// beta is less certain than the cutoff itself, the more so the shallower the search.
#[inline(always)]
pub(super) fn soften_fail_high(value: i32, beta: i32, depth: i32) -> i32 {
    if value > beta && !is_decisive(value) && !is_decisive(beta) {
        (value * depth + beta) / (depth + 1)
    } else {
        value
    }
}
