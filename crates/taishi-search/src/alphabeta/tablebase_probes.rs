//! Asking the tables of solved endings, from inside the tree.

use taishi_core::Position;
use taishi_tablebase::Value;

use super::Worker;
use super::node::Query;
use crate::alphabeta::params;
use crate::value::{MATE, MAX_EVAL, WIN};
use crate::{Line, Score, tablebase_root};

impl Worker<'_> {
    /// The exact score of a node, if the tables have it at a price that it is worth.
    #[inline(always)]
    pub(super) fn solved<const PV: bool>(
        &mut self,
        position: &Position,
        query: Query,
    ) -> Option<i32> {
        let is_worth_asking = self.prober.may_know(position) && !self.shared.limits.ignores_tables;
        is_worth_asking.then(|| self.ask_tables(position, query, PV))?
    }

    /// Carries on each mate that ends in a table. Self-play and weak levels, which set a soft limit,
    /// want no more than the move.
    pub(super) fn spell_out_mates(&mut self, lines: &mut [Line]) {
        let shared = self.shared;
        if !self.is_leader() || shared.limits.soft_nodes.is_some() {
            return;
        }
        for line in lines {
            if matches!(line.score, Score::Mate(plies) if plies.unsigned_abs() as usize > line.moves.len())
            {
                let has_time = || tablebase_root::has_time(shared.limits, shared.control);
                tablebase_root::complete(self.prober, shared.game, &mut line.moves, has_time);
            }
        }
    }

    #[inline(never)]
    fn ask_tables(
        &mut self,
        position: &Position,
        Query { ply, depth, .. }: Query,
        is_pv: bool,
    ) -> Option<i32> {
        // Unpacking a block costs as much as a hundred nodes. So there is a ration, of which deep
        // nodes may use all, and shallow ones only the first part.
        let ration = self.nodes * depth.clamp(0, 8) as u64 / (8 * params::NODES_PER_BLOCK);
        let is_within_ration = self.prober.blocks_unpacked() - self.blocks_before < ration;
        let value = if is_pv || ply <= 2 || is_within_ration {
            self.prober.probe(position, self.rules)
        } else {
            self.prober.probe_if_at_hand(position, self.rules)
        }?;
        self.table_hits += 1;
        // The clock must not wait for many of these.
        self.next_poll = self.next_poll.saturating_sub(params::NODES_BETWEEN_POLLS / 8);
        let end = value.plies().map(|plies| ply + plies as usize);
        if value == Value::DRAW || end.is_some_and(|end| end > self.last_ply) {
            return Some(self.draw_value(position));
        }
        let mate = end.map(|end| MATE - end as i32).filter(|&score| score >= WIN);
        Some(mate.unwrap_or(MAX_EVAL) * if value.is_win() { 1 } else { -1 })
    }
}
