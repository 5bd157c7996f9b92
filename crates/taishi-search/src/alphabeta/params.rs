//! The numbers that shape the search. Margins are in evaluation points and depths in plies.

use crate::alphabeta::tunable::tunable;

/// About a fifth of a millisecond.
pub(crate) const NODES_BETWEEN_POLLS: u64 = 256;

/// The search unpacks one block of a table for so many nodes, beyond those that it cannot do without.
pub(crate) const NODES_PER_BLOCK: u64 = 1_500;

pub(crate) const NODES_BETWEEN_PULSES: u64 = 4_096;
/// The first depth gets so many nodes whatever the limits. In most positions that finishes it.
pub(crate) const FIRST_DEPTH_GRACE: u64 = 256;

pub(crate) const IDLE_PLIES_CAP: u32 = 150;
pub(crate) const ASPIRATION_MIN_DEPTH: i32 = 4;

/// The mate prover's nodes for each node of the search. They cost about a fifth as much.
pub(crate) const PROVER_SHARE: f64 = 0.1;
pub(crate) const PROVER_SHARE_WHEN_WINNING: f64 = 10.0;
/// It is cut off at so many times its share, as its cost is only estimated.
pub(crate) const PROVER_OVERRUN: f64 = 8.0;

pub(crate) const REVERSE_FUTILITY_MAX_DEPTH: i32 = 8;
pub(crate) const RAZORING_MAX_DEPTH: i32 = 3;
pub(crate) const NULL_MOVE_MIN_DEPTH: i32 = 3;
pub(crate) const NULL_MOVE_DEPTH_DIVISOR: i32 = 3;
pub(crate) const NULL_MOVE_EVAL_DIVISOR: i32 = 180;
pub(crate) const FUTILITY_MAX_DEPTH: i32 = 7;
pub(crate) const TACTICAL_FUTILITY_MAX_DEPTH: i32 = 5;
pub(crate) const HISTORY_PRUNING_MAX_DEPTH: i32 = 5;
/// From this score on, a side plays for mate.
pub(crate) const WINNING_SCORE: i32 = 600;
/// Futility margins count no more of what the last move gained, or lost.
pub(crate) const OPPONENT_LOSS_BOUNDS: (i32, i32) = (-60, 100);
/// Reductions count no more of how far the evaluation is above alpha, or below.
pub(crate) const DEFICIT_BOUNDS: (i32, i32) = (-60, 90);
/// Reductions trust a move's promise less with each ply of depth, up to this one.
pub(crate) const PROMISE_FADE_MAX_DEPTH: i32 = 14;
pub(crate) const USUAL_PIECES: i32 = 30;
/// Quiescence tries two moves for so many plies, and then one.
pub(crate) const QUIESCENCE_BRANCHING_PLIES: i32 = 8;
pub(crate) const SINGULAR_TT_SLACK: i32 = 3;
pub(crate) const HISTORY_MAX_DEPTH: i32 = 8;
pub(crate) const HISTORY_POINTS_CAP: i32 = 100;

/// Reductions are summed in fractions of a ply.
pub(crate) const PLY: i32 = 1024;

tunable! {
    /// The evaluation loses one part in so many for each ply without progress, up to the cap.
    idle_fade = 244, step 60;
    aspiration_window = 13, step 5;

    reverse_futility_base = 1, step 20;
    reverse_futility_margin = 47, step 18;
    /// For each (depth - 1) × (depth - 2).
    reverse_futility_growth = 3, step 3;
    /// For each ply and each attacked square beside our royal.
    reverse_futility_for_danger = 9, step 9;
    /// For each such square beside the opponent's.
    reverse_futility_relief_for_attack = 3, step 8;
    reverse_futility_on_pv = 35, step 25;
    reverse_futility_relief_if_improving = 38, step 30;
    reverse_futility_relief_at_cut_node = 7, step 15;
    /// If a piece of ours is attacked by a lesser one.
    reverse_futility_if_threatened = 57, step 40;
    /// In percent of what the opponent's last move lost.
    reverse_futility_relief_for_loss = 24, step 12;
    razoring_margin = 290, step 90;
    null_move_reduction = 6, step 1;

    /// With no move from the transposition table, a node this deep is searched one ply less.
    unknown_node_min_depth = 5, step 1;
    /// A reduced move that turned out to lose this much is reduced one ply more.
    hindsight_margin = 54, step 40;

    /// Quiet moves are dropped after so many moves, in hundredths: a base, plus growth × depth².
    late_move_base = 321, step 120;
    late_move_growth = 42, step 22;
    late_move_base_if_improving = 419, step 180;
    late_move_growth_if_improving = 149, step 40;
    /// For each 10,000 points of promise.
    late_move_allowance_for_promise = 105, step 60;
    node_futility_base = 26, step 25;
    node_futility_margin = 28, step 12;
    /// For each ply and each attacked square beside the opponent's royal, and beside ours.
    node_futility_for_attack = 13, step 10;
    node_futility_for_danger = 9, step 8;
    /// In percent of what the opponent's last move gained, which a quiet move may undo.
    node_futility_for_loss = 20, step 18;
    futility_base = 0, step 35;
    futility_margin = 42, step 20;
    futility_for_attack = 5, step 7;
    /// For each 10,000 points of promise.
    futility_hope_for_promise = 29, step 8;
    tactical_futility_base = 109, step 50;
    tactical_futility_margin = 59, step 30;
    history_pruning_base = 11_800, step 8_000;
    history_pruning_margin = 6_200, step 3_000;
    quiet_exchange_margin = 41, step 12;
    tactical_exchange_margin = 150, step 40;

    singular_min_depth = 7, step 1;
    /// In sixteenths of a point for each ply.
    singular_margin = 13, step 8;
    singular_margin_on_pv = 10, step 10;
    double_extension_margin = 12, step 12;

    /// Below the least depth, a refutation is singular if the evaluation is this far short of alpha.
    shallow_singular_margin = 10, step 20;

    quiescence_futility_margin = 88, step 60;
    quiescence_exchange_margin = 105, step 40;

    /// A move's promise is its history, and so many points for each of the policy's.
    policy_weight = 31, step 12;
    /// In hundredths: a move whose chance is one half to this power neither gains nor loses.
    policy_usual = 425, step 80;
    /// What stands for the policy's opinion of a killer, or of a quiet move from the transposition table.
    proven_move_promise = 14_000, step 10_000;
    /// What a quiet check adds to a move's promise.
    check_bonus = 10_500, step 8_000;
    /// A capture still comes before the quiet moves if it loses this much, and a point more for so much history.
    good_capture_loss = 10, step 20;
    good_capture_grain = 44, step 12;

    /// What the histories learn for each ply of depth, about a refutation and a move that failed.
    history_bonus = 670, step 150;
    history_penalty = 736, step 150;
    /// A cutoff by this much teaches as one that is a ply deeper.
    history_surprise_margin = 59, step 25;
    /// For each ply, about a quiet move to which no answer was found.
    history_bonus_if_unanswered = 430, step 110;
    /// And about one that refutes from the transposition table.
    history_bonus_from_table = 430, step 200;
    /// What they learn for each point by which a quiet move changes the evaluation, up to the cap.
    history_bonus_per_point = 15, step 5;
    /// How many history points make one point of evaluation.
    correction_grain = 410, step 50;
    /// How many a correction learns for each point of error and eight plies of depth.
    correction_rate = 45, step 8;

    reduction_base = 355, step 450;
    reduction_growth = 610, step 130;
    reduction_off_pv = 1_217, step 500;
    reduction_at_cut_node = 1_716, step 600;
    reduction_if_worsening = 985, step 500;
    reduction_if_often_refuted = 453, step 500;
    reduction_if_tt_move_is_tactical = 995, step 500;
    reduction_for_royal = 485, step 500;
    /// For each point by which the evaluation is short of alpha.
    reduction_for_deficit = 10, step 7;
    reduction_relief_for_deep_entry = 400, step 500;
    reduction_relief_for_check = 905, step 600;
    reduction_relief_for_tactics = 1_400, step 600;
    /// For each piece on the board beyond the usual number. A crowded board has more idle moves.
    reduction_for_piece = 20, step 35;
    /// For each 1,024 points of promise, less so much for each ply of depth.
    reduction_relief_for_promise = 71, step 25;
    reduction_relief_fade = 3, step 4;
    /// A reduced move that beats the best by this much is searched a ply deeper.
    deeper_margin = 51, step 25;
    /// One that beats it by less than this is searched a ply less deep.
    shallower_margin = 7, step 8;

    /// In percent: how much of its share a move gets, and how far that follows each sign of doubt.
    clock_use = 65, step 20;
    clock_by_effort = 125, step 70;
    clock_by_stability = 7, step 5;
}
