//! Retrograde analysis, one ply at a time.
//!
//! The solver works in rounds, called *levels*. At level `n` a position is won if a move reaches a
//! position that was lost at level `n − 1`, and lost if every move reaches a position that is won
//! by then. So a position's level is its number of plies to the end. What is never decided is
//! drawn.
//!
//! An *exit* is a capture or a promotion, which leads into another table. An exit's value is known
//! from the start, but it takes effect only at its own level, as a quiet move may win sooner or
//! lose later.

use rayon::prelude::*;
use taishi_core::{Bitboard, Color, Square};

use super::graph::Graph;
use super::{exits, perpetual};
use crate::index::position_set::{PositionSet, SparseSet};
use crate::index::slab::Slab;
use crate::{Error, Tables, Value};

/// The half of a table in which one side is to move. Each list has an item for each slab.
pub(super) struct Half {
    mover: Color,
    /// Until a position is decided, its value here is that of its best exit.
    values: Vec<Slab>,
    pub(super) pending: Vec<Pending>,
    /// The legal positions that are not known to be won. A move into such a position is not yet
    /// known to lose.
    pub(super) not_won: Vec<PositionSet>,
    frontiers: Vec<Frontier>,
}

/// What is still to be decided in one slab.
#[derive(Clone)]
pub(super) struct Pending {
    pub(super) undecided: PositionSet,
    /// The positions whose best exit has a level that is still to come, so that they cannot be lost
    /// yet. The level of an exit that draws never comes.
    pub(super) awaiting_exit: PositionSet,
    /// For each row, the next level at which an exit takes effect. A *row* is the 81 positions that have Black's king
    /// on one square.
    next_exit_by_row: [u16; 81],
    /// The lowest level in `next_exit_by_row`.
    next_exit: u16,
}

/// The positions of one slab that the latest level has decided.
#[derive(Clone, Default)]
struct Frontier {
    won: SparseSet,
    lost: SparseSet,
}

/// The most memory that a slab takes. Its three sets are `not_won` and the two of its frontier.
pub(super) const BYTES_PER_SLAB: usize =
    size_of::<Slab>() + size_of::<Pending>() + 3 * size_of::<PositionSet>();

/// Returns the slabs with Black to move, and the slabs with White to move. `progress` is called
/// with each level.
pub(super) fn solve(
    graph: &Graph,
    tables: &Tables,
    mut progress: impl FnMut(u16),
) -> Result<[Vec<Slab>; 2], Error> {
    let mut halves =
        [Half::new(graph, tables, Color::Black)?, Half::new(graph, tables, Color::White)?];
    let mut level = propagate(graph, &mut halves, 0, &mut progress);
    if graph.name.rules.perpetual_check_loses() {
        // Losses by perpetual check decide more positions, which may leave a checking side with no other way out
        // elsewhere. So this repeats until no such loss is found.
        loop {
            let losses = Color::ALL.map(|checker| perpetual::losses(graph, &halves, checker));
            if losses.iter().flatten().all(Option::is_none) {
                break;
            }
            // These losses get an even level, as other losses have. The level is at least
            // `PERPETUAL`, so that it cannot be mistaken for a number of plies.
            level = Value::PERPETUAL.max(level + 1).next_multiple_of(2);
            for (half, losses) in halves.iter_mut().zip(losses) {
                half.declare_lost(losses, level);
            }
            level = propagate(graph, &mut halves, level + 1, &mut progress);
        }
    }
    Ok(halves.map(Half::finish))
}

/// Solves level after level until no more positions can be decided, and returns the last level.
fn propagate(
    graph: &Graph,
    [black, white]: &mut [Half; 2],
    mut level: u16,
    progress: &mut impl FnMut(u16),
) -> u16 {
    loop {
        progress(level);
        // Each half must see the other as it was after the level before, so both are updated last.
        let black_frontiers = black.decide_level(graph, white, level);
        let white_frontiers = white.decide_level(graph, black, level);
        black.set_frontiers(black_frontiers);
        white.set_frontiers(white_frontiers);

        let next_level = black.next_level(level).min(white.next_level(level));
        if next_level >= Value::NEVER {
            return level;
        }
        level = next_level;
    }
}

impl Half {
    /// Rates the exits. No position is decided yet.
    fn new(graph: &Graph, tables: &Tables, mover: Color) -> Result<Self, Error> {
        let blank_slabs = graph.placements.par_iter().map(|_| [[Value::NONE; 81]; 81]);
        let mut values = try_collect(graph, blank_slabs)?;
        exits::rate(graph, tables, mover, &mut values)?;

        let legal =
            graph.placements.par_iter().map(|placement| PositionSet::legal(placement, mover));
        let legal = try_collect(graph, legal)?;
        let pending =
            values.par_iter_mut().zip(&legal).map(|(slab, legal)| Pending::new(slab, legal));
        let pending = try_collect(graph, pending)?;
        let frontiers = vec![Frontier::default(); values.len()];
        Ok(Self { mover, values, pending, not_won: legal, frontiers })
    }

    /// Decides the positions of one level, and gives each slab's new frontier.
    fn decide_level(&mut self, graph: &Graph, opponent: &Self, level: u16) -> Vec<Frontier> {
        let round = Round { graph, mover: self.mover, opponent, level };
        let slabs = self.values.par_iter_mut().zip(&mut self.pending).enumerate();
        slabs.map(|(slab, (values, pending))| round.decide_slab(slab, values, pending)).collect()
    }

    fn set_frontiers(&mut self, frontiers: Vec<Frontier>) {
        let slabs = self.not_won.par_iter_mut().zip(&mut self.frontiers).zip(frontiers);
        slabs.for_each(|((not_won, frontier), new_frontier)| {
            if let Some(won) = &new_frontier.won {
                *not_won -= won;
            }
            *frontier = new_frontier;
        });
    }

    /// The next level at which anything can be decided, as far as this half knows.
    fn next_level(&self, level: u16) -> u16 {
        if self.frontiers.iter().any(|frontier| frontier.won.is_some() || frontier.lost.is_some()) {
            return level + 1;
        }
        self.pending.iter().map(|pending| pending.next_exit).min().unwrap_or(Value::NEVER)
    }

    /// Decides these positions of each slab as lost, and makes them its frontier.
    fn declare_lost(&mut self, losses: Vec<SparseSet>, level: u16) {
        for (slab, lost) in losses.into_iter().enumerate() {
            self.frontiers[slab].lost = lost.and_then(|lost| {
                self.pending[slab].decide(*lost, &mut self.values[slab], Value::loss(level))
            });
        }
    }

    /// Marks every undecided position as a draw, and returns the values.
    fn finish(mut self) -> Vec<Slab> {
        let slabs = self.values.par_iter_mut().zip(&self.pending);
        slabs.for_each(|(values, pending)| pending.undecided.assign(values, Value::DRAW));
        self.values
    }
}

/// The work of one level, for one side to move.
struct Round<'a> {
    graph: &'a Graph,
    mover: Color,
    opponent: &'a Half,
    level: u16,
}

impl Round<'_> {
    fn decide_slab(&self, slab: usize, values: &mut Slab, pending: &mut Pending) -> Frontier {
        let Self { graph, mover, opponent, level } = *self;
        let mut frontier = Frontier::default();

        // 1. Skip the slab unless something has just changed for it. At level 0, a position with
        //    no legal move is lost.
        let mut may_win = false;
        let mut may_lose = level == 0;
        for next in graph.successors(slab, mover) {
            may_win |= opponent.frontiers[next].lost.is_some();
            may_lose |= opponent.frontiers[next].won.is_some();
        }
        let has_exits_due = pending.next_exit == level;
        if !(may_win || may_lose || has_exits_due) {
            return frontier;
        }
        if pending.undecided.is_empty() {
            pending.next_exit = Value::NEVER;
            return frontier;
        }

        // 2. A position is won by a move to a position that has just been lost, or by an exit of
        //    this level.
        if may_win || has_exits_due {
            let mut won =
                graph.predecessors(slab, mover, |next| opponent.frontiers[next].lost.as_deref());
            if has_exits_due {
                may_lose |= pending.admit_exits(values, level, &mut won);
            }
            frontier.won = pending.decide(won, values, Value::win(level));
        }

        // 3. A position is lost if it awaits no exit, and has no move to a position that is not
        //    won.
        if may_lose {
            let mut lost = pending.undecided.clone();
            lost -= &pending.awaiting_exit;
            if !lost.is_empty() {
                lost -= &graph.predecessors(slab, mover, |next| Some(&opponent.not_won[next]));
                frontier.lost = pending.decide(lost, values, Value::loss(level));
            }
        }
        frontier
    }
}

impl Pending {
    /// `exits` has the value of each position's best exit. The values of illegal positions are
    /// cleared.
    fn new(exits: &mut Slab, legal: &PositionSet) -> Self {
        legal.complement().assign(exits, Value::NONE);
        let with_exit = |row: &[Value; 81]| -> Bitboard {
            Square::ALL
                .into_iter()
                .filter(|white_king| row[white_king.index()] != Value::NONE)
                .collect()
        };
        Self {
            undecided: legal.clone(),
            awaiting_exit: PositionSet { rows: exits.each_ref().map(with_exit) },
            // Level 0 visits every row, and so finds the true next levels.
            next_exit_by_row: [0; 81],
            next_exit: 0,
        }
    }

    /// Applies the exits of this level, and adds the positions that they win to `won`. Returns
    /// whether any of these exits loses, because that exit's position may now be lost.
    fn admit_exits(&mut self, values: &Slab, level: u16, won: &mut PositionSet) -> bool {
        let mut any_loses = false;
        for (black_king, exits) in values.iter().enumerate() {
            if self.next_exit_by_row[black_king] != level {
                continue;
            }
            let awaiting = &mut self.awaiting_exit.rows[black_king];
            *awaiting &= self.undecided.rows[black_king];
            let mut next_exit = Value::NEVER;
            for white_king in *awaiting {
                let exit = exits[white_king.index()];
                if exit.level() > level {
                    next_exit = next_exit.min(exit.level());
                } else if exit.is_win() {
                    won.rows[black_king] |= Bitboard::of(white_king);
                } else {
                    *awaiting -= Bitboard::of(white_king);
                    any_loses = true;
                }
            }
            self.next_exit_by_row[black_king] = next_exit;
        }
        self.next_exit = self.next_exit_by_row.into_iter().fold(Value::NEVER, u16::min);
        any_loses
    }

    /// Gives a value to those of the `positions` that are undecided, and returns them.
    fn decide(&mut self, mut positions: PositionSet, values: &mut Slab, value: Value) -> SparseSet {
        positions &= &self.undecided;
        let positions = positions.into_sparse()?;
        self.undecided -= &positions;
        positions.assign(values, value);
        Some(positions)
    }
}

/// Collects one item for each slab, or fails if the system has no room for them.
fn try_collect<T: Send>(
    graph: &Graph,
    items: impl IndexedParallelIterator<Item = T>,
) -> Result<Vec<T>, Error> {
    let mut all = Vec::new();
    all.try_reserve_exact(items.len()).map_err(|_| Error::Memory(graph.name.material))?;
    items.collect_into_vec(&mut all);
    Ok(all)
}
