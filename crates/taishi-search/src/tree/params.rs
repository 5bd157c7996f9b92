//! The numbers that shape the tree. Margins are in evaluation points and depths in plies.
//! `scripts/tune.py` tunes those marked `±`, by trying them that much higher and lower.

use once_cell::sync::Lazy;

/// About a fifth of a millisecond.
pub(super) const NODES_BETWEEN_POLLS: u64 = 512;

/// The evaluation loses one part in `IDLE_FADE` for each ply without progress, up to the cap.
pub(super) const IDLE_FADE: i32 = 269; // ± 100
pub(super) const IDLE_PLIES_CAP: u32 = 150;

pub(super) const ASPIRATION_MIN_DEPTH: i32 = 4;
pub(super) const ASPIRATION_WINDOW: i32 = 10; // ± 7

/// The mate prover's nodes for each node of the search. They cost about a fifth as much.
pub(super) const PROVER_SHARE: f64 = 0.1;
pub(super) const PROVER_SHARE_WHEN_WINNING: f64 = 10.0;
pub(super) const PROVER_WINNING_SCORE: i32 = 600;

pub(super) const REVERSE_FUTILITY_MAX_DEPTH: i32 = 8;
pub(super) const REVERSE_FUTILITY_MARGIN: i32 = 86; // ± 20

pub(super) const RAZORING_MAX_DEPTH: i32 = 3;
pub(super) const RAZORING_MARGIN: i32 = 339; // ± 90

pub(super) const NULL_MOVE_MIN_DEPTH: i32 = 3;
pub(super) const NULL_MOVE_REDUCTION: i32 = 4; // ± 1
pub(super) const NULL_MOVE_DEPTH_DIVISOR: i32 = 3;
pub(super) const NULL_MOVE_EVAL_DIVISOR: i32 = 180;

/// With no move from the table, a node this deep is searched one ply less.
pub(super) const UNKNOWN_NODE_MIN_DEPTH: i32 = 4; // ± 1

/// Quiet moves are dropped after so many moves, in hundredths: a base, plus growth × depth².
pub(super) const LATE_MOVE_BASE: i32 = 315; // ± 120
pub(super) const LATE_MOVE_GROWTH: i32 = 60; // ± 22
pub(super) const LATE_MOVE_BASE_IF_IMPROVING: i32 = 617; // ± 180
pub(super) const LATE_MOVE_GROWTH_IF_IMPROVING: i32 = 149; // ± 40
pub(super) const FUTILITY_MAX_DEPTH: i32 = 7;
pub(super) const FUTILITY_BASE: i32 = 55; // ± 45
pub(super) const FUTILITY_MARGIN: i32 = 101; // ± 30
pub(super) const HISTORY_PRUNING_MAX_DEPTH: i32 = 4;
pub(super) const HISTORY_PRUNING_MARGIN: i32 = 5_160; // ± 1_500
pub(super) const QUIET_EXCHANGE_MARGIN: i32 = 27; // ± 12
pub(super) const TACTICAL_EXCHANGE_MARGIN: i32 = 143; // ± 40

pub(super) const SINGULAR_MIN_DEPTH: i32 = 5; // ± 1
pub(super) const SINGULAR_TABLE_SLACK: i32 = 3;
/// In sixteenths of a point for each ply.
pub(super) const SINGULAR_MARGIN: i32 = 18; // ± 8
pub(super) const DOUBLE_EXTENSION_MARGIN: i32 = 20; // ± 12

pub(super) const QUIESCENCE_FUTILITY_MARGIN: i32 = 63; // ± 80

/// What the histories learn for each ply of depth, about a refutation and about a move that failed.
pub(super) const HISTORY_BONUS: i32 = 519; // ± 110
pub(super) const HISTORY_PENALTY: i32 = 655; // ± 110
/// The same, about a quiet move to which no answer was found.
pub(super) const HISTORY_BONUS_IF_UNANSWERED: i32 = 291; // ± 90
pub(super) const HISTORY_MAX_DEPTH: i32 = 9;
/// What they learn for each point by which a quiet move changes the evaluation, up to the cap.
pub(super) const HISTORY_BONUS_PER_POINT: i32 = 6; // ± 6
pub(super) const HISTORY_POINTS_CAP: i32 = 100;

/// Reductions are summed in fractions of a ply.
pub(super) const PLY: i32 = 1024;
pub(super) const REDUCTION_BASE: i32 = 421; // ± 450
pub(super) const REDUCTION_GROWTH: i32 = 641; // ± 130
pub(super) const REDUCTION_OFF_PV: i32 = 1_737; // ± 500
pub(super) const REDUCTION_AT_CUT_NODE: i32 = 2_003; // ± 600
pub(super) const REDUCTION_IF_WORSENING: i32 = 836; // ± 500
pub(super) const REDUCTION_IF_OFTEN_REFUTED: i32 = 649; // ± 500
pub(super) const REDUCTION_RELIEF_FOR_CHECK: i32 = 672; // ± 600
pub(super) const REDUCTION_RELIEF_FOR_TACTICS: i32 = 1_113; // ± 600
/// For each 1,024 points of history.
pub(super) const REDUCTION_RELIEF_FOR_HISTORY: i32 = 99; // ± 50
/// A reduced move that beats the best by this much is searched a ply deeper.
pub(super) const DEEPER_MARGIN: i32 = 56; // ± 25

/// The basic reduction, by depth and by the number of moves already searched.
pub(super) type Reductions = [[i16; 64]; 64];

pub(super) static REDUCTIONS: Lazy<Reductions> = Lazy::new(|| {
    let log = |number: usize| (number.max(1) as f64).ln();
    std::array::from_fn(|depth| {
        std::array::from_fn(|moves| {
            (f64::from(REDUCTION_BASE) + f64::from(REDUCTION_GROWTH) * log(depth) * log(moves + 1))
                as i16
        })
    })
});
