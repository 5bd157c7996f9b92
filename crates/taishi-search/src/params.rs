//! The numbers that shape the search. Margins are in evaluation points, and depths are in plies.
//!
//! The names in the `tunable!` block are stored in tuning logs and set as options, so they never change.
//! A few of their words need a key:
//!
//! | In a name | Meaning |
//! |---|---|
//! | `promise` | A move's stat score: its history, plus the policy's opinion of it |
//! | `relief` | An amount that is subtracted from a margin or a reduction |
//! | `attack`, `danger` | The attacked squares beside the opponent's royal, and beside ours |
//! | `loss` | What the opponent's last move cost them in static evaluation |
//! | `pv` | The position is a PV node, or has been one (`tt_pv`) |
//! | `grain` | A divisor |

use crate::tunable::tunable;

/// The limits are checked every so many nodes, which is about a fifth of a millisecond.
pub(crate) const NODES_BETWEEN_POLLS: u64 = 256;
/// The caller's watcher hears every so many nodes that the search goes on.
pub(crate) const NODES_BETWEEN_PULSES: u64 = 4_096;
/// The first depth gets so many nodes whatever the limits. In most positions that finishes it.
pub(crate) const FIRST_DEPTH_GRACE: u64 = 256;
/// A mate is taken as certain once the depth exceeds its length by this much.
pub(crate) const MATE_CONFIRMATION_PLIES: i32 = 8;

/// The search may unpack one tablebase block for so many nodes, beyond those that it cannot do without.
pub(crate) const NODES_PER_BLOCK: u64 = 1_500;

/// The evaluation fades no further after this many plies without a capture, a promotion or a pawn move.
pub(crate) const IDLE_PLIES_CAP: u32 = 150;

/// Shallower depths have unsteady scores, so they are searched with a full window.
pub(crate) const ASPIRATION_MIN_DEPTH: i32 = 4;
/// Large scores swing more, so an aspiration window is wider by the expected score divided by this.
pub(crate) const ASPIRATION_SCORE_DIVISOR: i32 = 13;
/// Each fail high at the root takes a ply from the re-search, up to this many.
pub(crate) const ASPIRATION_MAX_REDUCTION: i32 = 3;

/// The mate prover gets this many nodes for each node of the search. Its nodes cost about a fifth as much.
pub(crate) const PROVER_SHARE: f64 = 0.1;
pub(crate) const PROVER_SHARE_WHEN_WINNING: f64 = 10.0;
/// The prover's cost is only estimated, so it is cut off at this many times its share.
pub(crate) const PROVER_OVERRUN: f64 = 8.0;

pub(crate) const REVERSE_FUTILITY_MAX_DEPTH: i32 = 8;
pub(crate) const RAZORING_MAX_DEPTH: i32 = 3;
pub(crate) const FUTILITY_MAX_DEPTH: i32 = 7;
pub(crate) const TACTICAL_FUTILITY_MAX_DEPTH: i32 = 5;
pub(crate) const HISTORY_PRUNING_MAX_DEPTH: i32 = 5;

pub(crate) const NULL_MOVE_MIN_DEPTH: i32 = 3;
/// A null move is reduced one ply more for each so many plies of depth.
pub(crate) const NULL_MOVE_DEPTH_DIVISOR: i32 = 3;
/// A null move is reduced one ply more for each so many points above beta, up to the maximum below.
pub(crate) const NULL_MOVE_EVAL_DIVISOR: i32 = 180;
pub(crate) const NULL_MOVE_MAX_EVAL_REDUCTION: i32 = 3;

/// From this score on, a side plays for mate, so the pruning that could hide a mate is turned off.
pub(crate) const WINNING_SCORE: i32 = 600;
/// The futility margins clamp the opponent's loss by their last move to this range.
pub(crate) const OPPONENT_LOSS_BOUNDS: (i32, i32) = (-60, 100);
/// The futility margins count at most this many attacked squares beside a royal.
pub(crate) const KING_PRESSURE_CAP: u32 = 4;

/// Reductions are summed in fractions of a ply, and this many make a whole one.
pub(crate) const ONE_PLY: i32 = 1024;
/// Reductions clamp the deficit, which is alpha − evaluation, to this range.
pub(crate) const DEFICIT_BOUNDS: (i32, i32) = (-60, 90);
/// A hindsight extension gives a ply back only to a move that was reduced by at least this many.
pub(crate) const HINDSIGHT_EXTENSION_MIN_REDUCTION: i32 = 3;
/// The entry that a singular search tests may be this many plies shallower than the node.
pub(crate) const SINGULAR_TT_SLACK: i32 = 3;

/// Quiescence tries two moves at each node for so many plies, and after that one.
pub(crate) const QUIESCENCE_BRANCHING_PLIES: i32 = 8;

/// History bonuses grow no further beyond this depth.
pub(crate) const HISTORY_MAX_DEPTH: i32 = 8;
/// History learns from a change of the static evaluation only up to this many points.
pub(crate) const HISTORY_POINTS_CAP: i32 = 100;

tunable! {
    /// The evaluation is multiplied by 1 − idle plies / this.
    idle_fade = 244, step 60;
    /// The first aspiration window reaches this far to either side of the expected score.
    aspiration_window = 13, step 5;

    // Reverse futility pruning cuts a node off if its evaluation is above beta by a margin.

    /// The margin grows by this for each ply of depth.
    reverse_futility_margin = 47, step 18;
    /// The margin grows by this × (depth − 1) × (depth − 2).
    reverse_futility_growth = 3, step 3;
    /// The margin grows by this × depth for each attacked square beside our royal.
    reverse_futility_for_danger = 9, step 9;
    /// The margin shrinks by this for each attacked square beside the opponent's royal.
    reverse_futility_relief_for_attack = 3, step 8;
    /// The margin grows by this if the position has been a PV node.
    reverse_futility_on_pv = 35, step 25;
    /// The margin shrinks by this if the evaluation is improving.
    reverse_futility_relief_if_improving = 38, step 30;
    /// The margin grows by this if a piece of ours is attacked by a lesser one.
    reverse_futility_if_threatened = 57, step 40;
    /// The margin shrinks by this percentage of what the opponent's last move lost.
    reverse_futility_relief_for_loss = 24, step 12;

    /// Razoring needs the evaluation to be below alpha by this much for each ply of depth.
    razoring_margin = 290, step 90;
    /// A null move is searched at least this many plies less deeply than its node.
    null_move_reduction = 6, step 1;

    /// Internal iterative reduction applies from this depth on.
    unknown_node_min_depth = 5, step 1;
    /// Hindsight reduction takes another ply from a reduced move that lost more than this in static
    /// evaluation. It has nothing to do with the trainer's `--hindsight`.
    hindsight_margin = 54, step 40;

    // Late move pruning skips quiet moves after base + growth × depth² moves. All are in hundredths of a move.

    /// The base, if the evaluation is not improving.
    late_move_base = 321, step 120;
    /// The growth, if the evaluation is not improving.
    late_move_growth = 42, step 22;
    /// The base, if the evaluation is improving.
    late_move_base_if_improving = 419, step 180;
    /// The growth, if the evaluation is improving.
    late_move_growth_if_improving = 149, step 40;
    /// A move may come this much later for each 10,000 points of its stat score.
    late_move_allowance_for_promise = 105, step 60;

    // Futility pruning of a node drops all its quiet moves but checks, if the evaluation is below alpha by a margin.

    /// The margin's constant part.
    node_futility_base = 26, step 25;
    /// The margin grows by this for each ply of depth.
    node_futility_margin = 28, step 12;
    /// The margin grows by this × depth for each attacked square beside the opponent's royal.
    node_futility_for_attack = 13, step 10;
    /// The margin grows by this × depth for each attacked square beside our royal.
    node_futility_for_danger = 9, step 8;
    /// The margin grows by this percentage of what the opponent's last move gained, which a quiet move may undo.
    node_futility_for_loss = 20, step 18;

    // Futility pruning of one move has a margin of its own. For a quiet move, its depth is the reduced one.

    /// A quiet move's margin grows by this for each ply of depth.
    futility_margin = 42, step 20;
    /// A quiet move's margin grows by this × (depth + 1) for each attacked square beside the opponent's royal.
    futility_for_attack = 5, step 7;
    /// A quiet move's margin grows by this for each 10,000 points of its stat score.
    futility_hope_for_promise = 29, step 8;
    /// The margin of a capture or a promotion is the material that it wins, plus this.
    tactical_futility_base = 109, step 50;
    /// That margin grows by this for each ply of depth after the first.
    tactical_futility_margin = 59, step 30;

    /// History pruning skips a quiet move whose stat score is below −(this + margin × depth).
    history_pruning_base = 11_800, step 8_000;
    /// The margin in that formula.
    history_pruning_margin = 6_200, step 3_000;
    /// Static exchange pruning skips a quiet move that loses more than this × (reduced depth)².
    quiet_exchange_margin = 41, step 12;
    /// Static exchange pruning skips a capture, a promotion or a check that loses more than this × depth.
    tactical_exchange_margin = 150, step 40;

    /// From this depth on, a singular search tests the hash move.
    singular_min_depth = 7, step 1;
    /// The hash move is singular if the others fall short of its score by this × depth / 16.
    singular_margin = 13, step 8;
    /// This is added to `singular_margin` if the position has been a PV node.
    singular_margin_on_pv = 10, step 10;
    /// A singular move is extended by two plies if the others fall short by this much more.
    double_extension_margin = 12, step 12;

    /// Delta pruning allows a capture to gain this much beyond the material that it takes.
    quiescence_futility_margin = 88, step 60;
    /// Delta pruning allows a capture to gain this much beyond the result of the whole exchange.
    quiescence_exchange_margin = 105, step 40;

    /// Each point of the policy's score adds this much to a quiet move's stat score.
    policy_weight = 31, step 12;
    /// The policy adds nothing to the stat score of a move whose probability is 2^(−this / 100).
    policy_usual = 425, step 80;
    /// This stands in for the policy's part of the stat score of a killer or a quiet hash move.
    proven_move_promise = 14_000, step 10_000;
    /// A quiet move that gives check has this added to its stat score.
    check_bonus = 10_500, step 8_000;
    /// A capture counts as good, and comes before the quiet moves, if it loses at most its capture history / this.
    good_capture_grain = 44, step 12;

    /// The history bonus for a move that causes a cutoff, for each ply of depth.
    history_bonus = 670, step 150;
    /// The history penalty for each move that was searched before that one, for each ply of depth.
    history_penalty = 736, step 150;
    /// A cutoff by more than this above beta counts for the histories as one ply deeper.
    history_surprise_margin = 59, step 25;
    /// The bonus for a quiet move after which a cut node fails low, for each ply of depth.
    history_bonus_if_unanswered = 430, step 110;
    /// The bonus for a quiet hash move that causes a cutoff with no search, for each ply of depth.
    history_bonus_from_table = 430, step 200;
    /// The bonus for a quiet move, for each point by which it raises the static evaluation.
    history_bonus_per_point = 15, step 5;
    /// This many points of correction history make one point of evaluation.
    correction_grain = 410, step 50;
    /// Correction history's bonus is this × error × depth / 8.
    correction_rate = 45, step 8;

    // Late move reductions are base + growth × ln(depth) × ln(move number), and the terms below. All are in
    // 1,024ths of a ply.

    /// The base in that formula.
    reduction_base = 500, step 450;
    /// The growth in that formula.
    reduction_growth = 610, step 130;
    /// This is added if the position has never been a PV node.
    reduction_off_pv = 1_217, step 500;
    /// This is added at a cut node.
    reduction_at_cut_node = 1_716, step 600;
    /// This is added if the evaluation is not improving.
    reduction_if_worsening = 985, step 500;
    /// This is added for a quiet move if the hash move is a capture or a promotion.
    reduction_if_tt_move_is_tactical = 995, step 500;
    /// This is added for each point by which the evaluation is below alpha.
    reduction_for_deficit = 10, step 7;
    /// This is subtracted for a move that gives check.
    reduction_relief_for_check = 905, step 600;
    /// This is subtracted for a capture or a promotion.
    reduction_relief_for_tactics = 1_400, step 600;
    /// This is subtracted for each 1,024 points of the move's stat score.
    reduction_relief_for_promise = 58, step 25;
    /// A reduced move that beats the best score by more than this is re-searched one ply deeper.
    deeper_margin = 51, step 25;

    /// An ordinary move starts no new depth after this percentage of its share of the clock.
    clock_use = 65, step 20;
    /// That time grows by this percentage of the amount by which the best move's part of the nodes is below usual.
    clock_by_effort = 125, step 70;
    /// That time shrinks by this percentage for each depth at which the best move has stayed the same.
    clock_by_stability = 7, step 5;
}
