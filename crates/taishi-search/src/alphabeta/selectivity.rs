//! Extensions and reductions: the reasons to search a node or a move more deeply, or less.

use taishi_core::Move;

use super::node::{Candidate, Node, Query};
use super::{Searched, Worker};
use crate::Bound;
use crate::ordering::picker::is_tactical;
use crate::params;
use crate::value::is_decisive;

const LOG_SCALE: i32 = 32;

/// `LOGARITHMS[n]` is ln(n) × `LOG_SCALE`, rounded. `f64::ln` cannot be called in a constant, so the table
/// sums the area under 1/x, by the midpoint rule in steps of a half.
static LOGARITHMS: [u8; 64] = {
    let mut table = [0; 64];
    let mut area = 0.0;
    let mut number = 2;
    while number < table.len() {
        area += 0.5 / (number as f64 - 0.75) + 0.5 / (number as f64 - 0.25);
        table[number] = (LOG_SCALE as f64 * area + 0.5) as u8;
        number += 1;
    }
    table
};

/// What the test for a singular move has shown.
pub(super) enum Singularity {
    /// The move is to be searched this many plies deeper. The number may be zero or negative.
    Extend(i32),
    /// Another move reaches beta too, so the node fails high with this score.
    MultiCut(i32),
}

impl Worker<'_> {
    /// Hindsight extension and hindsight reduction: corrects the parent's late move reduction by one ply, now
    /// that the static evaluation after the parent's move is known.
    #[inline(always)]
    pub(super) fn hindsight_adjust_depth(&self, node: &mut Node<'_>) {
        let Some(opponent_loss) = node.opponent_loss else { return };
        if node.query.excluded.is_some() {
            return;
        }
        let prior_reduction = self.stack[node.query.ply - 1].reduction;
        let depth = &mut node.query.depth;
        if prior_reduction >= params::HINDSIGHT_EXTENSION_MIN_REDUCTION && opponent_loss < 0 {
            // The move was heavily reduced, and yet it has improved the opponent's position.
            *depth += 1;
        } else if prior_reduction >= 1 && *depth >= 2 && opponent_loss > params::hindsight_margin()
        {
            // The move was reduced, and looks as bad as expected.
            *depth -= 1;
        }
    }

    /// Internal iterative reduction: a PV node or a cut node that has no hash move is searched one ply less
    /// deeply. If the node matters, it will have a hash move when the search comes back to it.
    #[inline(always)]
    pub(super) fn internal_iterative_reduction<const PV: bool>(node: &mut Node<'_>) {
        let Query { depth, cut_node, excluded, .. } = node.query;
        if (PV || cut_node)
            && depth >= params::unknown_node_min_depth()
            && excluded.is_none()
            && node.tt_move().is_none()
        {
            node.query.depth -= 1;
        }
    }

    /// Singular extension: the hash move is singular if a reduced search of all the other moves falls well short
    /// of its score. The node's score then depends on that one move, so the move is searched deeper.
    #[inline(always)]
    pub(super) fn test_singularity<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        mv: Move,
    ) -> Searched<Singularity> {
        const NO_EXTENSION: Singularity = Singularity::Extend(0);
        let Query { ply, depth, alpha, beta, cut_node, .. } = node.query;
        let Some(entry) = node.tt_entry else { return Ok(NO_EXTENSION) };
        // The limit on the ply keeps extensions from following each other without end.
        if entry.best_move != Some(mv) || ply as i32 >= 2 * self.root_depth {
            return Ok(NO_EXTENSION);
        }
        debug_assert!(node.query.excluded.is_none(), "singular searches do not nest at one node");

        if depth < params::singular_min_depth() {
            // A search of the other moves would cost too much here, so the static evaluation serves as the
            // estimate of their score.
            let is_singular =
                entry.bound == Bound::Lower && node.eval.is_some_and(|eval| eval <= alpha);
            return Ok(Singularity::Extend(is_singular.into()));
        }
        // The test needs a score that the hash move is known to reach, from a search nearly this deep.
        if entry.depth < depth - params::SINGULAR_TT_SLACK
            || entry.bound == Bound::Upper
            || is_decisive(entry.value)
        {
            return Ok(NO_EXTENSION);
        }

        let sixteenths_per_ply =
            params::singular_margin() + params::singular_margin_on_pv() * i32::from(node.tt_pv);
        let singular_beta = entry.value - sixteenths_per_ply * depth / 16;
        let query = Query {
            excluded: Some(mv),
            ..Query::null_window(ply, (depth - 1) / 2, singular_beta, cut_node)
        };
        let best_of_others = self.search::<false>(node.position, query)?;

        Ok(if best_of_others < singular_beta {
            // The move is singular. If the others are far behind, it gets a double extension.
            let is_double =
                !PV && best_of_others < singular_beta - params::double_extension_margin();
            Singularity::Extend(1 + i32::from(is_double))
        } else if !PV && best_of_others >= beta && !is_decisive(best_of_others) {
            Singularity::MultiCut(best_of_others)
        } else if entry.value >= beta || cut_node {
            // Negative extension: a cutoff is likely, and another move may well cause it if the hash move does
            // not.
            Singularity::Extend(-2)
        } else {
            NO_EXTENSION
        })
    }

    /// The part of a late move reduction that all moves share, in units of 1 / `ONE_PLY`:
    /// base + growth × ln(depth) × ln(move number).
    #[inline(always)]
    pub(super) fn base_reduction(node: &Node<'_>) -> i32 {
        let last_index = LOGARITHMS.len() as i32 - 1;
        let log = |number: i32| i32::from(LOGARITHMS[number.clamp(0, last_index) as usize]);
        let product = log(node.query.depth) * log(node.moves_searched + 1);
        params::reduction_base() + params::reduction_growth() * product / (LOG_SCALE * LOG_SCALE)
    }

    /// Late move reduction: by how many plies to reduce a move. The move must have been made already.
    #[inline(always)]
    pub(super) fn late_move_reduction(&self, node: &Node<'_>, candidate: Candidate) -> i32 {
        let Query { ply, alpha, cut_node, .. } = node.query;
        let position = node.position;
        debug_assert_eq!(self.path.ply(), ply + 1);

        // These are signs that the move is unlikely to be best, so they reduce it more.
        let is_quiet_after_tactical_tt_move =
            candidate.is_quiet && node.tt_move().is_some_and(|mv| is_tactical(position, mv));
        let (least, most) = params::DEFICIT_BOUNDS;
        let deficit = node.eval.map_or(0, |eval| (alpha - eval).clamp(least, most));

        // A check, a capture or a good stat score is a sign that the move matters, and reduces it less.
        let gives_check = self.path.in_check();

        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let reduction = Self::base_reduction(node)
            + deficit * params::reduction_for_deficit()
            + when(!node.tt_pv, params::reduction_off_pv())
            + when(cut_node, params::reduction_at_cut_node())
            + when(!node.improving, params::reduction_if_worsening())
            + when(is_quiet_after_tactical_tt_move, params::reduction_if_tt_move_is_tactical())
            - when(gives_check, params::reduction_relief_for_check())
            - when(!candidate.is_quiet, params::reduction_relief_for_tactics())
            - candidate.stat_score * params::reduction_relief_for_promise() / 1024;
        reduction / params::ONE_PLY
    }
}
