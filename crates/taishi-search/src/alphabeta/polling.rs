//! Polling: every few hundred nodes, a thread publishes its counts and checks whether it must stop.

use super::{Searched, Stopped, Worker};
use crate::Progress;
use crate::params;

impl Worker<'_> {
    pub(super) const fn is_main_thread(&self) -> bool {
        self.watcher.is_some()
    }

    /// Reports the search's progress to the caller. On a helper thread this does nothing.
    pub(super) fn tell(&mut self, progress: Progress<'_>) {
        if let Some(watcher) = &mut self.watcher {
            watcher(progress);
        }
    }

    /// Fails if the search must stop, and otherwise sets the node count at which to poll next.
    #[cold]
    pub(super) fn poll(&mut self) -> Searched<()> {
        let pulses = |nodes| nodes / params::NODES_BETWEEN_PULSES;
        if pulses(self.nodes) > pulses(self.nodes_reported) {
            self.tell(Progress::Working);
        }
        let total_nodes = self.publish_counts();
        if self.must_stop(total_nodes) {
            return Err(Stopped);
        }
        // The next poll comes early if that is needed to stop exactly at a limit on nodes.
        let nodes_left =
            self.shared.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(total_nodes));
        self.next_poll = self.nodes + nodes_left.clamp(1, params::NODES_BETWEEN_POLLS);
        Ok(())
    }

    fn must_stop(&self, total_nodes: u64) -> bool {
        let shared = self.shared;
        if !self.is_main_thread() {
            // With more threads than cores, the main thread may get no turn until the helpers stop.
            return shared.is_finished() || shared.has_reached_hard_limit(total_nodes);
        }
        if self.root_depth <= 1 && self.nodes < params::FIRST_DEPTH_GRACE {
            return false;
        }
        if shared.has_reached_hard_limit(total_nodes) {
            return true;
        }
        // The soft limit is usually checked between depths. But after long pondering, the end of the present
        // depth may be far off, so a search that began by pondering checks the soft limit here too.
        shared.was_pondering && self.trend.is_some_and(|trend| shared.has_used_soft_time(trend))
    }

    /// Adds this thread's new nodes and tablebase hits to the shared counts. Returns the nodes of all threads.
    pub(super) fn publish_counts(&mut self) -> u64 {
        self.shared.add_table_hits(self.table_hits);
        self.table_hits = 0;
        let new_nodes = self.nodes - self.nodes_reported;
        self.nodes_reported = self.nodes;
        self.shared.add_nodes(new_nodes)
    }
}
