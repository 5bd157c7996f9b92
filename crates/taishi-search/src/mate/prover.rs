//! The state that all parts of a proof share, and the counting of its nodes against the limits.
//!
//! The prover's other methods are in `verdict.rs` (the rules), `exhaustive.rs` (the search), `known_wins.rs`
//! (what needs no search) and `lines.rs` (spelling a proof out).

use taishi_core::{Color, Game, Rules};
use taishi_tablebase::{Prober, Repetitions, Tables};

use super::facts::{FactTable, FindersWins, Killers};
use super::limits::{Interrupted, MateLimits};
use super::solution::Bounds;
use crate::{Control, Progress};

const NODES_BETWEEN_POLLS: u64 = 1024;

/// A node of the ordinary search takes about as long as this many of the prover's.
const COST_OF_A_SEARCH_NODE: u64 = 8;

pub(super) struct Prover<'a> {
    pub(super) game: &'a Game,
    pub(super) rules: Rules,
    /// The side whose win is being proved. Each case sets this before it uses the prover.
    pub(super) attacker: Color,
    pub(super) limits: &'a MateLimits,
    pub(super) control: &'a Control,

    /// The positions that the game has seen so often that one more occurrence ends it.
    pub(super) repetitions: Repetitions,
    pub(super) tables: Prober,
    pub(super) facts: FactTable,
    pub(super) finders_wins: FindersWins,
    pub(super) killers: Killers,

    watcher: &'a mut dyn FnMut(Progress<'_>),
    /// How far the proof has come.
    pub(super) bounds: Bounds,
    /// The bounds that were last reported to the watcher.
    told_bounds: Bounds,

    /// All the nodes so far, those of the finder's ordinary searches included.
    pub(super) nodes: u64,
    /// How many of the nodes were those of ordinary searches.
    search_nodes: u64,
    /// The count of nodes at which to check the limits again.
    next_poll: u64,
    /// The count of nodes at which the present turn ends.
    end_of_turn: u64,
}

impl<'a> Prover<'a> {
    pub(super) fn new(
        game: &'a Game,
        limits: &'a MateLimits,
        tables: &Tables,
        control: &'a Control,
        watcher: &'a mut dyn FnMut(Progress<'_>),
    ) -> Self {
        // This leaves a warning for the user if the folder of tables has no tables for these rules.
        tables.warn_if_preset_is_missing(game.rules());
        let mut tables = Prober::new(tables);
        Self {
            game,
            rules: game.rules(),
            attacker: game.position().side_to_move(),
            limits,
            control,
            repetitions: Repetitions::of(game, &mut tables),
            tables,
            facts: FactTable::default(),
            finders_wins: FindersWins::default(),
            killers: Killers::new(),
            watcher,
            bounds: Bounds::default(),
            told_bounds: Bounds::default(),
            nodes: 0,
            search_nodes: 0,
            next_poll: NODES_BETWEEN_POLLS,
            end_of_turn: u64::MAX,
        }
    }

    /// Counts a node. Now and then this also calls the watcher, and fails if the turn is over or a limit is reached.
    pub(super) fn count_node(&mut self) -> Result<(), Interrupted> {
        self.nodes += 1;
        if self.nodes < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.nodes + NODES_BETWEEN_POLLS;
        self.tell_progress();
        if self.nodes >= self.end_of_turn { Err(Interrupted) } else { self.check_limits() }
    }

    /// Counts the nodes of an ordinary search, and fails if a limit has now been reached.
    pub(super) fn count_search_nodes(&mut self, nodes: u64) -> Result<(), Interrupted> {
        self.nodes += nodes;
        self.search_nodes += nodes;
        self.count_node()?;
        self.check_limits()
    }

    /// Calls the watcher, with the bounds if they have changed.
    pub(super) fn tell_progress(&mut self) {
        let is_news = self.bounds != self.told_bounds;
        self.told_bounds = self.bounds;
        (self.watcher)(if is_news { Progress::Proving(self.bounds) } else { Progress::Working });
    }

    /// Fails if the whole proof must end. The end of a turn does not count.
    pub(super) fn check_limits(&self) -> Result<(), Interrupted> {
        let must_end = self.control.stop().is_set()
            || self.nodes_left() == 0
            || self.limits.time.is_some_and(|limit| self.control.has_used(limit));
        if must_end { Err(Interrupted) } else { Ok(()) }
    }

    /// What is left of the limit on nodes, in the prover's own nodes.
    fn nodes_left(&self) -> u64 {
        let own_nodes = self.nodes - self.search_nodes;
        let spent = own_nodes + COST_OF_A_SEARCH_NODE * self.search_nodes;
        self.limits.nodes.unwrap_or(u64::MAX).saturating_sub(spent)
    }

    /// How many nodes of an ordinary search would use up the limit on nodes.
    pub(super) fn search_nodes_left(&self) -> u64 {
        self.nodes_left() / COST_OF_A_SEARCH_NODE + 1
    }

    /// Starts a turn for exhaustive search or for the finder. After `nodes` more nodes the work is
    /// interrupted, even if the proof is within its limits.
    pub(super) const fn start_turn(&mut self, nodes: u64) {
        self.end_of_turn = self.nodes.saturating_add(nodes);
    }

    pub(super) const fn nodes_left_in_turn(&self) -> u64 {
        self.end_of_turn.saturating_sub(self.nodes)
    }

    /// Runs `work` with the limits switched off. This is used to extract the lines of a finished
    /// proof. Extracting them is much quicker than proving, and an interruption would lose the
    /// proof.
    pub(super) fn without_limits<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let next_poll = std::mem::replace(&mut self.next_poll, u64::MAX);
        let result = work(self);
        self.next_poll = next_poll;
        result
    }
}
