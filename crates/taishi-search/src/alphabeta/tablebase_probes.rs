//! Probing the endgame tablebases from inside the tree.
//!
//! Tablebases are stored in compressed blocks, and unpacking a block is slow. So a search has a *ration*, which
//! is a budget of blocks that it may unpack. Once the ration is spent, most nodes probe only blocks that are
//! already unpacked, and the tables of three pieces.

use taishi_core::Position;
use taishi_tablebase::Value;

use super::Worker;
use super::node::Query;
use crate::params;
use crate::value::{MAX_EVAL, WIN, mate_in};
use crate::{Line, Score, tablebase_root};

/// Up to this ply, a node may unpack a block even if the ration is spent.
const ALWAYS_UNPACK_MAX_PLY: usize = 2;
/// A node this deep may use the whole ration of blocks, and a shallower node a part in proportion to its depth.
const FULL_RATION_DEPTH: i32 = 8;
/// A hit can be slow, so it brings the next check of the clock this many nodes nearer.
const NODES_PER_HIT: u64 = params::NODES_BETWEEN_POLLS / 8;

impl Worker<'_> {
    /// The exact score of a node, if a tablebase has it and reading it is worth the time.
    #[inline(always)]
    pub(super) fn probe_tablebase<const PV: bool>(
        &mut self,
        position: &Position,
        query: Query,
    ) -> Option<i32> {
        if self.prober.may_know(position) && !self.shared.limits.ignores_tables {
            self.read_tablebase(position, query, PV)
        } else {
            None
        }
    }

    #[inline(never)]
    fn read_tablebase(&mut self, position: &Position, query: Query, is_pv: bool) -> Option<i32> {
        let Query { ply, depth, .. } = query;
        let may_unpack =
            is_pv || ply <= ALWAYS_UNPACK_MAX_PLY || self.is_within_block_ration(depth);
        let value = if may_unpack {
            self.prober.probe(position, self.rules)?
        } else {
            self.prober.probe_if_at_hand(position, self.rules)?
        };
        self.table_hits += 1;
        self.next_poll = self.next_poll.saturating_sub(NODES_PER_HIT);

        // A win by perpetual check has no fixed length, and so no last ply.
        let last_ply = value.plies().map(|plies| ply + plies as usize);
        if value == Value::DRAW || last_ply.is_some_and(|last| last > self.move_limit_ply) {
            return Some(self.draw_value(position));
        }
        let winners_score = match last_ply {
            Some(last) if mate_in(last) >= WIN => mate_in(last),
            // The win has no length, or is too long to be written as a mate.
            _ => MAX_EVAL,
        };
        Some(if value.is_win() { winners_score } else { -winners_score })
    }

    /// Tables are compressed in blocks, and unpacking one costs as much as a hundred nodes. So the search has
    /// a ration of blocks that grows with its nodes, and shallow nodes may use only the first part of it.
    fn is_within_block_ration(&self, depth: i32) -> bool {
        let ration = self.nodes * depth.clamp(0, FULL_RATION_DEPTH) as u64
            / (FULL_RATION_DEPTH as u64 * params::NODES_PER_BLOCK);
        self.prober.blocks_unpacked() - self.blocks_before < ration
    }

    /// Extends each mating line that stops at a tablebase hit, so that it runs to the end of the game.
    pub(super) fn complete_tablebase_mates(&mut self, lines: &mut [Line]) {
        let shared = self.shared;
        // Self-play and the weak skill levels, which set a soft limit on nodes, need only the best move.
        if !self.is_main_thread() || shared.limits.soft_nodes.is_some() {
            return;
        }
        for line in lines {
            if let Score::Mate(plies) = line.score
                && line.moves.len() < plies.unsigned_abs() as usize
            {
                let has_time = || tablebase_root::has_spare_time(shared.limits, shared.control);
                tablebase_root::complete_line(self.prober, shared.game, &mut line.moves, has_time);
            }
        }
    }
}
