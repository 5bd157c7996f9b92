//! Looking up from the tree, to see whether it is time to stop.

use super::{Searched, Stopped, Worker};
use crate::Progress;
use crate::alphabeta::params;

impl Worker<'_> {
    pub(super) const fn is_leader(&self) -> bool {
        self.watcher.is_some()
    }

    pub(super) fn tell(&mut self, progress: Progress<'_>) {
        if let Some(watcher) = &mut self.watcher {
            watcher(progress);
        }
    }

    #[cold]
    pub(super) fn poll(&mut self) -> Searched<()> {
        if self.nodes / params::NODES_BETWEEN_PULSES
            > self.nodes_reported / params::NODES_BETWEEN_PULSES
        {
            self.tell(Progress::Working);
        }
        let total = self.report_nodes();
        if self.must_stop(total) {
            return Err(Stopped);
        }
        let nodes_left =
            self.shared.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(total));
        self.next_poll = self.nodes + nodes_left.clamp(1, params::NODES_BETWEEN_POLLS);
        Ok(())
    }

    fn must_stop(&self, total_nodes: u64) -> bool {
        let shared = self.shared;
        if !self.is_leader() {
            return shared.is_finished();
        }
        // After long pondering, the end of the present depth may be far off.
        let has_pondered_enough = || {
            shared.was_pondering && self.trend.is_some_and(|trend| shared.has_had_its_share(trend))
        };
        (self.root_depth > 1 || self.nodes >= params::FIRST_DEPTH_GRACE)
            && (shared.must_stop(total_nodes) || has_pondered_enough())
    }

    /// Adds this thread's new nodes and hits to the shared counts, and returns that of the nodes.
    pub(super) fn report_nodes(&mut self) -> u64 {
        self.shared.add_table_hits(std::mem::take(&mut self.table_hits));
        self.shared.add_nodes(self.nodes - std::mem::replace(&mut self.nodes_reported, self.nodes))
    }
}
