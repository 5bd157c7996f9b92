//! One thread's walk over the game tree.

mod alpha_beta;
mod deepening;
mod endings;
mod learning;
mod node;
pub(crate) mod params;
pub(crate) mod path;
mod polling;
mod pruning;
mod quiescence;
mod selectivity;
mod shared;
mod short_mates;
mod tablebase_probes;
pub(crate) mod tunable;

use arrayvec::ArrayVec;
use taishi_core::{AttackMaps, Color, Cpu, Move, Position, Role, Rules};
use taishi_nnue::Policy;
use taishi_tablebase::{Prober, Tables};

use crate::alphabeta::path::Path;
use crate::eval::{Evaluation, is_mop_up};
use crate::ordering::history::{Context, History, PieceTo};
use crate::ordering::picker::{Advice, Picker, is_tactical};
use crate::ordering::priors::Priors;
use crate::time::clock::Trend;
use crate::transposition::{Entry, SharedTranspositions};
use crate::value::MAX_EVAL;
pub(crate) use shared::Shared;

/// The longest line that is followed, extensions and captures included.
pub(crate) const MAX_PLY: usize = 128;

/// The search was told to stop. It unwinds with `?`, so no half-finished score is ever used.
struct Stopped;

/// Hears of each new depth, and in between, with no report, that the search goes on.
type Watcher<'a> = dyn FnMut(crate::Progress<'_>) + 'a;

type Searched<T = i32> = Result<T, Stopped>;

/// What a node leaves for the nodes below and after it.
#[derive(Clone)]
struct Frame {
    /// The move being searched from here, and the same move in full if it is quiet.
    piece_to: PieceTo,
    quiet_move: Option<(Role, Move)>,
    /// By how many plies that move is being reduced.
    reduction: i32,
    maps: AttackMaps,
    context: Context,
    /// The static evaluation, or none in check.
    eval: Option<i32>,
    /// A quiet move that refuted a sibling.
    killer: Option<Move>,
    /// How many nodes at this ply have been refuted since their grandparent began.
    cutoffs: i32,
    pv: ArrayVec<Move, MAX_PLY>,
}

impl Frame {
    const EMPTY: Self = Self {
        piece_to: PieceTo::NONE,
        quiet_move: None,
        reduction: 0,
        maps: AttackMaps::NONE,
        context: Context::NONE,
        eval: None,
        killer: None,
        cutoffs: 0,
        pv: ArrayVec::new_const(),
    };
}

/// What a thread keeps from one search to the next.
pub(crate) struct Memory {
    history: History,
    priors: Box<Priors>,
    evaluation: Evaluation,
    frames: Box<[Frame]>,
    pub(crate) prober: Prober,
    cpu: Cpu,
}

impl Memory {
    pub(crate) fn new(tables: &Tables) -> Option<Self> {
        let (history, cpu) = (History::new()?, Cpu::fastest());
        let frames = vec![Frame::EMPTY; MAX_PLY + 2].into();
        let (evaluation, prober) = (Evaluation::new(MAX_PLY + 1, cpu), Prober::new(tables));
        Some(Self { history, priors: Priors::new()?, evaluation, frames, prober, cpu })
    }

    /// Must be called before other rules or another evaluator are used.
    pub(crate) fn clear(&mut self) {
        self.history.clear();
        self.priors.clear();
        self.evaluation.clear();
        self.prober.forget();
    }
}

pub(crate) struct Worker<'a> {
    shared: &'a Shared<'a>,
    tt: SharedTranspositions<'a>,
    cpu: Cpu,
    rules: Rules,
    root_side: Color,
    /// The game is drawn this many plies below the root.
    last_ply: usize,
    history: &'a mut History,
    evaluation: &'a mut Evaluation,
    policy: &'a Policy,
    priors: &'a mut Priors,
    prober: &'a mut Prober,
    /// How many blocks the prober had unpacked before this search.
    blocks_before: u64,
    /// Those not yet added to the shared count.
    table_hits: u64,
    path: Path<'a>,
    frames: &'a mut [Frame],
    root_depth: i32,
    seldepth: usize,
    nodes: u64,
    /// The nodes already added to the shared count, and the count at which to look up again.
    nodes_reported: u64,
    next_poll: u64,
    /// Only the leader has one. That thread watches the limits, and so ends the search for all.
    watcher: Option<&'a mut Watcher<'a>>,
    /// How the leader's last depth went.
    trend: Option<Trend>,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(shared: &'a Shared<'a>, memory: &'a mut Memory) -> Self {
        let game = shared.game;
        memory.evaluation.reset(shared.evaluator, game.position());
        // A front-end that plays on past the limit still wants sensible moves.
        let plies_left = game.max_plies().saturating_sub(game.position().ply());
        // A node resets what it needs of the frames below these.
        memory.frames[..2].fill(Frame::EMPTY);
        memory.frames[0].maps = AttackMaps::of(game.position());
        Self {
            shared,
            tt: shared.tt,
            cpu: memory.cpu,
            rules: game.rules(),
            root_side: game.position().side_to_move(),
            last_ply: if plies_left == 0 { usize::MAX } else { plies_left as usize },
            history: &mut memory.history,
            evaluation: &mut memory.evaluation,
            policy: shared.evaluator.policy(),
            priors: &mut memory.priors,
            blocks_before: memory.prober.blocks_unpacked(),
            prober: &mut memory.prober,
            table_hits: 0,
            path: Path::new(game, MAX_PLY + 1),
            frames: &mut memory.frames,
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
    fn picker<'p>(
        &self,
        position: &'p Position,
        tt_move: Option<Move>,
        killer: Option<Move>,
    ) -> Picker<'p> {
        Picker::new(position, self.rules, self.path.is_near_repetition, tt_move, killer)
    }

    /// Steps from the node at `ply` to its `child`, by a move or a null move.
    #[inline(always)]
    fn descend(
        &mut self,
        parent: &Position,
        mv: Option<Move>,
        child: &Position,
        ply: usize,
    ) -> Searched<()> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        // Out of line, so that its one copy stays in the instruction cache.
        self.cpu.run(
            #[inline(always)]
            move |_| self.note_move(parent, mv, child, ply),
        );
        Ok(())
    }

    #[inline(always)]
    fn note_move(&mut self, parent: &Position, mv: Option<Move>, child: &Position, ply: usize) {
        let [frame, below, ..] = &mut self.frames[ply..] else {
            unreachable!("there are frames past the last ply")
        };
        frame.piece_to = mv.map_or(PieceTo::NONE, |mv| PieceTo::of(parent, mv));
        frame.quiet_move = mv
            .filter(|&mv| !is_tactical(parent, mv))
            .map(|mv| (parent.role_at_unchecked(mv.from()), mv));
        frame.reduction = 0;
        match mv {
            Some(mv) => below.maps.follow(&frame.maps, parent, mv, child),
            None => below.maps = frame.maps.passed(),
        }
        self.path.push(parent, mv, child, below.maps.in_check(child));
        self.evaluation.advance(ply, parent, mv, child);
    }

    #[inline(always)]
    fn ascend(&mut self) {
        self.path.pop();
    }

    /// The evaluator's own score, which the transposition table may already know, and the static
    /// evaluation, which adds what the game and the search so far say. In check there is none.
    #[inline(always)]
    fn evaluate(
        &mut self,
        position: &Position,
        ply: usize,
        entry: Option<Entry>,
    ) -> (i32, Option<i32>) {
        self.set_context(position, ply);
        let known = entry.map(|entry| entry.raw_eval);
        if self.path.in_check() {
            return (known.unwrap_or(0), None);
        }
        // Asked for first, so that it comes from memory while the network runs.
        let frame = &self.frames[ply];
        let correction = self.history.correction(position, &frame.context);
        let raw = match known {
            Some(raw) => raw,
            None => self.evaluation.value(ply, position, &frame.maps).clamp(-MAX_EVAL, MAX_EVAL),
        };
        // The mop-up's own small steps would be lost among the adjustments below.
        if is_mop_up(position) {
            return (raw, Some(raw));
        }
        // No rule stops pieces from shuffling for ever, so an unused advantage must fade.
        let idle = self.path.idle_plies().min(params::IDLE_PLIES_CAP) as i32;
        let faded = raw * (params::idle_fade() - idle) / params::idle_fade();
        (raw, Some((faded + correction()).clamp(-MAX_EVAL, MAX_EVAL)))
    }

    #[inline(always)]
    fn set_context(&mut self, position: &Position, ply: usize) {
        let piece_to =
            |back| ply.checked_sub(back).map_or(PieceTo::NONE, |ply| self.frames[ply].piece_to);
        let earlier_moves = [piece_to(1), piece_to(2), piece_to(4), piece_to(6)];
        let frame = &mut self.frames[ply];
        frame.context = Context::new(position, frame.maps.theirs.once, earlier_moves);
    }

    #[inline(always)]
    fn next_move(&mut self, picker: &mut Picker<'_>, ply: usize) -> Option<Move> {
        self.cpu.run(
            #[inline(always)]
            move |cpu| {
                let Frame { context, maps, .. } = &self.frames[ply];
                let Self { history, policy, priors, .. } = self;
                picker.next(Advice { history, policy, priors, context, maps, cpu })
            },
        )
    }

    /// Makes the line at `ply` this move, followed by the line below it.
    #[inline(never)]
    fn extend_pv(&mut self, ply: usize, mv: Move) {
        let (above, below) = self.frames.split_at_mut(ply + 1);
        let pv = &mut above[ply].pv;
        pv.clear();
        pv.push(mv);
        pv.extend(below[0].pv.iter().copied());
    }
}
