//! The alpha-beta search of one thread, which is called a [`Worker`].
//!
//! The worker's methods are spread over this module's files by topic. From the root down, `deepening.rs` has
//! iterative deepening, `root.rs` the root node, `alpha_beta.rs` every other node, and `quiescence.rs` the
//! leaves.
//!
//! Nearly every function that a node calls is `#[inline(always)]`. [`Cpu::run`] compiles a closure once
//! for each instruction set, and only code that is inlined into it gets the newer instructions.
//!
//! These files use a few terms of their own. A *royal* is a king or a prince, which is a promoted elephant. The
//! *policy* is a small network that scores quiet moves for move ordering, and a *prior* is its score for one
//! move. An *idle ply* is a move that is not a capture, a promotion or a pawn move.

mod alpha_beta;
mod deepening;
mod endings;
mod node;
mod path;
mod polling;
mod pruning;
mod quiescence;
mod root;
mod selectivity;
mod shared;
mod short_mates;
mod stack;
mod static_eval;
mod tablebase_probes;
mod tt_access;
mod updates;

use taishi_core::{AttackMaps, Color, Cpu, Move, Position, Rules};
use taishi_nnue::Policy;
use taishi_tablebase::{Prober, Tables};

use crate::Progress;
use crate::eval::IncrementalEvaluator;
use crate::ordering::history::History;
use crate::ordering::picker::{MovePicker, OrderingSources};
use crate::ordering::priors::PriorCache;
use crate::time::clock::Trend;
use crate::transposition::SharedTranspositions;
use path::Path;
pub(crate) use shared::Shared;
use stack::StackEntry;

/// The longest line that the search follows, extensions and quiescence included.
const MAX_PLY: usize = 128;

/// The error that aborts a search. The search unwinds with `?`, so no half-finished score is ever used.
struct Stopped;

/// The outcome of searching something, usually a score, unless the search was stopped.
type Searched<T = i32> = Result<T, Stopped>;

/// The caller's callback, which is called with each new depth's result, and periodically in between to show that
/// the search is still running.
type Watcher<'a> = dyn FnMut(Progress<'_>) + 'a;

/// The tables and buffers that a thread keeps from one search to the next.
pub(crate) struct ThreadData {
    history: History,
    priors: Box<PriorCache>,
    evaluator: IncrementalEvaluator,
    stack: Box<[StackEntry]>,
    pub(crate) prober: Prober,
    cpu: Cpu,
}

impl ThreadData {
    /// Returns `None` if there is not enough memory.
    pub(crate) fn new(tables: &Tables) -> Option<Self> {
        let cpu = Cpu::fastest();
        Some(Self {
            history: History::new()?,
            priors: PriorCache::new()?,
            evaluator: IncrementalEvaluator::new(MAX_PLY + 1, cpu),
            // A node writes to the entries of its child and its grandchild.
            stack: vec![StackEntry::EMPTY; MAX_PLY + 2].into(),
            prober: Prober::new(tables),
            cpu,
        })
    }

    /// Forgets all earlier searches. This must be called before other rules or another evaluator are used.
    pub(crate) fn clear(&mut self) {
        self.history.clear();
        self.priors.clear();
        self.evaluator.clear();
        self.prober.clear_large_slabs();
    }
}

/// Runs one search on one thread. It borrows the thread's [`ThreadData`], and the state that all threads share.
pub(crate) struct Worker<'a> {
    shared: &'a Shared<'a>,
    tt: SharedTranspositions<'a>,
    cpu: Cpu,
    rules: Rules,
    root_side: Color,
    /// The distance from the root, in plies, at which the game's move limit draws the game.
    move_limit_ply: usize,
    history: &'a mut History,
    evaluator: &'a mut IncrementalEvaluator,
    policy: &'a Policy,
    priors: &'a mut PriorCache,
    prober: &'a mut Prober,
    /// How many tablebase blocks the prober had decompressed before this search.
    blocks_before: u64,
    /// The tablebase hits that have not yet been added to the shared count.
    table_hits: u64,
    path: Path<'a>,
    /// The search stack, indexed by ply.
    stack: &'a mut [StackEntry],
    /// The depth of the present iteration.
    root_depth: i32,
    /// The highest ply that a PV node has reached in the present iteration.
    seldepth: usize,
    /// The moves that this thread has made, null moves included.
    nodes: u64,
    /// How many of the nodes have been added to the shared count.
    nodes_reported: u64,
    /// The count of nodes at which to check the limits again.
    next_poll: u64,
    /// Only the main thread has a watcher. That thread manages the time, and ends the search for all.
    watcher: Option<&'a mut Watcher<'a>>,
    /// How the main thread's last iteration went, for time management.
    trend: Option<Trend>,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(shared: &'a Shared<'a>, data: &'a mut ThreadData) -> Self {
        let game = shared.game;
        let root = game.position();
        data.evaluator.reset(shared.evaluator, root);

        // Each node resets what it needs of the later entries.
        data.stack[..2].fill(StackEntry::EMPTY);
        data.stack[0].maps = AttackMaps::of(root);

        // No plies are left if the game has no move limit, or if a front-end plays on past it.
        let move_limit_ply = match game.max_plies().saturating_sub(root.ply()) {
            0 => usize::MAX,
            plies_left => plies_left as usize,
        };
        Self {
            shared,
            tt: shared.tt,
            cpu: data.cpu,
            rules: game.rules(),
            root_side: root.side_to_move(),
            move_limit_ply,
            history: &mut data.history,
            evaluator: &mut data.evaluator,
            policy: shared.evaluator.policy(),
            priors: &mut data.priors,
            blocks_before: data.prober.blocks_unpacked(),
            prober: &mut data.prober,
            table_hits: 0,
            path: Path::new(game, MAX_PLY + 1),
            stack: &mut data.stack,
            root_depth: 0,
            seldepth: 0,
            nodes: 0,
            nodes_reported: 0,
            next_poll: 0,
            watcher: None,
            trend: None,
        }
    }

    #[inline(always)]
    fn move_picker<'p>(
        &self,
        position: &'p Position,
        tt_move: Option<Move>,
        killer: Option<Move>,
    ) -> MovePicker<'p> {
        MovePicker::new(position, self.rules, self.path.is_near_repetition, tt_move, killer)
    }

    /// Asks the picker of the node at `ply` for its next move, lending it the tables that order moves.
    #[inline(always)]
    fn next_move(&mut self, picker: &mut MovePicker<'_>, ply: usize) -> Option<Move> {
        self.cpu.run(
            #[inline(always)]
            move |cpu| {
                let StackEntry { context, maps, .. } = &self.stack[ply];
                let Self { history, policy, priors, .. } = self;
                picker.next(OrderingSources { history, policy, priors, context, maps, cpu })
            },
        )
    }
}
