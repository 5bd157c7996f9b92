//! The numbers that shape the tree. Margins are in evaluation points and depths in plies.

use once_cell::sync::Lazy;

/// About a fifth of a millisecond.
pub(super) const NODES_BETWEEN_POLLS: u64 = 512;

/// The evaluation loses one part in `IDLE_FADE` for each ply without progress, up to the cap.
pub(super) const IDLE_FADE: i32 = 400;
pub(super) const IDLE_PLIES_CAP: u32 = 200;

pub(super) const ASPIRATION_MIN_DEPTH: i32 = 4;
pub(super) const ASPIRATION_WINDOW: i32 = 18;

/// The mate prover's nodes for each node of the search. They cost about a fifth as much.
pub(super) const PROVER_SHARE: f64 = 0.1;
pub(super) const PROVER_SHARE_WHEN_WINNING: f64 = 10.0;
pub(super) const PROVER_WINNING_SCORE: i32 = 600;

pub(super) const REVERSE_FUTILITY_MAX_DEPTH: i32 = 8;
pub(super) const REVERSE_FUTILITY_MARGIN: i32 = 65;

pub(super) const RAZORING_MAX_DEPTH: i32 = 3;
pub(super) const RAZORING_MARGIN: i32 = 280;

pub(super) const NULL_MOVE_MIN_DEPTH: i32 = 3;
pub(super) const NULL_MOVE_REDUCTION: i32 = 4;
pub(super) const NULL_MOVE_DEPTH_DIVISOR: i32 = 3;
pub(super) const NULL_MOVE_EVAL_DIVISOR: i32 = 180;

/// With no move from the table, a node this deep is searched one ply less.
pub(super) const UNKNOWN_NODE_MIN_DEPTH: i32 = 4;

pub(super) const LATE_MOVE_BASE: i32 = 4;
pub(super) const FUTILITY_MAX_DEPTH: i32 = 7;
pub(super) const FUTILITY_BASE: i32 = 110;
pub(super) const FUTILITY_MARGIN: i32 = 80;
pub(super) const HISTORY_PRUNING_MAX_DEPTH: i32 = 4;
pub(super) const HISTORY_PRUNING_MARGIN: i32 = 3_500;
pub(super) const QUIET_EXCHANGE_MARGIN: i32 = 25;
pub(super) const TACTICAL_EXCHANGE_MARGIN: i32 = 100;

pub(super) const SINGULAR_MIN_DEPTH: i32 = 6;
pub(super) const SINGULAR_TABLE_SLACK: i32 = 3;
pub(super) const DOUBLE_EXTENSION_MARGIN: i32 = 20;

pub(super) const QUIESCENCE_FUTILITY_MARGIN: i32 = 160;

pub(super) const HISTORY_BONUS_PER_PLY: i32 = 280;
pub(super) const HISTORY_BONUS_OFFSET: i32 = 180;
pub(super) const HISTORY_BONUS_CAP: i32 = 2_400;

/// Reductions are summed in fractions of a ply.
pub(super) const PLY: i32 = 1024;
pub(super) const REDUCTION_OFF_PV: i32 = PLY;
pub(super) const REDUCTION_AT_CUT_NODE: i32 = 3 * PLY / 2;
pub(super) const REDUCTION_IF_WORSENING: i32 = PLY / 2;
pub(super) const REDUCTION_IF_OFTEN_REFUTED: i32 = 3 * PLY / 4;
pub(super) const REDUCTION_RELIEF_FOR_CHECK: i32 = PLY;
pub(super) const REDUCTION_RELIEF_FOR_TACTICS: i32 = PLY;
pub(super) const REDUCTION_HISTORY_DIVISOR: i32 = 9;
/// A reduced move that beats the best by this much is searched a ply deeper.
pub(super) const DEEPER_MARGIN: i32 = 50;

/// The basic reduction, by depth and by the number of moves already searched.
pub(super) type Reductions = [[i16; 64]; 64];

pub(super) static REDUCTIONS: Lazy<Reductions> = Lazy::new(|| {
    let log = |number: usize| (number.max(1) as f64).ln();
    std::array::from_fn(|depth| {
        std::array::from_fn(|moves| {
            (f64::from(PLY) * (0.2 + log(depth) * log(moves + 1) / 2.4)) as i16
        })
    })
});
