//! The stack of accumulators, which makes the network efficiently updatable.
//!
//! An accumulator is the hidden layer of one perspective before its activation: the biases, plus the weights of
//! every feature that is on. A move changes few features, so a position's accumulator is made from its parent's
//! accumulator. The updates are lazy. A move is only recorded when it is made, and the arithmetic waits until a
//! position is evaluated. Many positions are never evaluated.
//!
//! The score is the network's output plus a term for material, which is updated here too. The attack inputs
//! are not accumulated: `Network::output` adds them at each evaluation.
//!
//! A *perspective* is the board as one side sees it, and its *king bucket* is the square of that side's king. If
//! the king is gone, it is the prince's square, or the centre for a side with no royal. A *royal* is a king or a
//! prince, which is a promoted elephant.

use bytemuck::Zeroable;
use taishi_core::{AttackMaps, Color, Cpu, Kind, Move, Position, Role};

use crate::block::{Accumulator, MAX_BLOCKS, set_to_sum};
use crate::features::Perspective;
use crate::finny::FinnyTable;
use crate::network::Network;

/// The pieces that a move takes off the board and puts on it.
#[derive(Clone, Copy)]
struct DirtyPieces {
    mover: Color,
    mv: Move,
    /// The piece's role on the square that it leaves.
    leaving: Role,
    /// The piece's role on the square that it reaches, which differs if it promotes.
    arriving: Role,
    victim: Option<Role>,
}

impl DirtyPieces {
    #[inline(always)]
    fn of(before: &Position, mv: Move, after: &Position) -> Self {
        Self {
            mover: before.side_to_move(),
            mv,
            leaving: before.role_at_unchecked(mv.from()),
            arriving: after.role_at_unchecked(mv.to()),
            victim: before.kind_at(mv.to()).map(Kind::role),
        }
    }

    /// The material that the mover gains by promoting and by capturing.
    #[inline(always)]
    fn material_gain(self, network: &Network) -> i32 {
        let by_promotion = network.piece_value(self.arriving) - network.piece_value(self.leaving);
        let by_capture = self.victim.map_or(0, |victim| network.piece_value(victim));
        by_promotion + by_capture
    }

    /// Whether a royal moves, is made by promotion or is taken. Only then can a king bucket change.
    #[inline(always)]
    fn involves_a_royal(self) -> bool {
        self.arriving == Role::Royal || self.victim == Some(Role::Royal)
    }

    /// Makes the accumulator after the move from the accumulator before it.
    #[inline(always)]
    fn apply<const BLOCKS: usize>(
        self,
        network: &Network,
        perspective: Perspective,
        before: &Accumulator,
        after: &mut Accumulator,
    ) {
        let Self { mover, mv, leaving, arriving, victim } = self;
        let arrived = network.rows::<BLOCKS>(perspective.features(mover, arriving, mv.to()));
        let left = network.rows::<BLOCKS>(perspective.features(mover, leaving, mv.from()));
        if let Some(victim) = victim {
            let taken = network.rows::<BLOCKS>(perspective.features(!mover, victim, mv.to()));
            set_to_sum(after, before, arrived, [left[0], left[1], taken[0], taken[1]]);
        } else {
            set_to_sum(after, before, arrived, left);
        }
    }
}

/// The state of one position on the search's path. Unlike the accumulators, it is written as soon as the move is
/// made.
#[derive(Clone, Copy)]
struct PlyState {
    /// What the move to this position changed. The root and a null move have nothing here.
    dirty_pieces: Option<DirtyPieces>,
    /// Each side's perspective, which includes its king bucket. It is indexed by colour.
    perspectives: [Perspective; 2],
    /// Whether each side's accumulator is up to date for this position, by colour.
    is_computed: [bool; 2],
    /// By how many points the side to move leads in material.
    material_lead: i32,
}

impl PlyState {
    fn of_root(root: &Position, material_lead: i32) -> Self {
        Self {
            dirty_pieces: None,
            perspectives: both_perspectives(root),
            is_computed: [false; 2],
            material_lead,
        }
    }
}

/// Black's perspective and White's.
#[inline(always)]
fn both_perspectives(position: &Position) -> [Perspective; 2] {
    [Perspective::new(position, Color::Black), Perspective::new(position, Color::White)]
}

/// One search thread's accumulators. Each ply has its own pair, so unmaking a move costs nothing.
pub struct Accumulators {
    states: Vec<PlyState>,
    /// The accumulators, by ply and by colour. An accumulator is stale unless its state says `is_computed`.
    stack: Vec<[Accumulator; 2]>,
    finny_table: FinnyTable,
}

impl Accumulators {
    /// Allocates accumulators for a path of `plies` positions, the root included.
    pub fn new(plies: usize) -> Self {
        Self {
            states: vec![PlyState::of_root(&Position::start(), 0); plies],
            stack: vec![Zeroable::zeroed(); plies],
            finny_table: FinnyTable::new(),
        }
    }

    /// Forgets the accumulators that are cached between searches. They are sums of one network's
    /// weights, so this must be called before another network is used.
    pub fn clear_cache(&mut self) {
        self.finny_table.clear();
    }

    /// Starts a search, with `root` at ply 0.
    pub fn reset(&mut self, network: &Network, root: &Position) {
        self.states[0] = PlyState::of_root(root, network.material_lead(root));
    }

    /// Records the move from the position at `ply` to the next. `None` is a null move.
    #[inline(always)]
    pub fn make_move(
        &mut self,
        network: &Network,
        ply: usize,
        (before, mv, after): (&Position, Option<Move>, &Position),
    ) {
        let PlyState { mut perspectives, material_lead: mut movers_lead, .. } = self.states[ply];
        let mut dirty_pieces = None;
        if let Some(mv) = mv {
            let dirty = DirtyPieces::of(before, mv, after);
            movers_lead += dirty.material_gain(network);
            if dirty.involves_a_royal() {
                perspectives = both_perspectives(after);
            }
            dirty_pieces = Some(dirty);
        }
        self.states[ply + 1] = PlyState {
            dirty_pieces,
            perspectives,
            is_computed: [false; 2],
            material_lead: -movers_lead,
        };
    }

    /// The score of `position`, which is the one at `ply`, for its side to move.
    #[inline(always)]
    pub fn evaluate(
        &mut self,
        network: &Network,
        ply: usize,
        position: &Position,
        maps: &AttackMaps,
        cpu: Cpu,
    ) -> i32 {
        // A network's width comes from its file. The updates are compiled once for each width, as
        // the constant `BLOCKS`, so that their loops unroll and their sums stay in registers.
        match network.blocks() {
            1 => self.bring_up_to_date::<1>(network, ply, position),
            2 => self.bring_up_to_date::<2>(network, ply, position),
            3 => self.bring_up_to_date::<3>(network, ply, position),
            _ => self.bring_up_to_date::<MAX_BLOCKS>(network, ply, position),
        }
        let us = position.side_to_move();
        let by_color = &self.stack[ply];
        let accumulators = [&by_color[us.index()], &by_color[(!us).index()]];
        network.output(accumulators, position, maps, cpu) + self.states[ply].material_lead
    }

    /// Computes both accumulators at `ply`: incrementally where possible, or else by a refresh.
    #[inline(always)]
    fn bring_up_to_date<const BLOCKS: usize>(
        &mut self,
        network: &Network,
        ply: usize,
        position: &Position,
    ) {
        for side in Color::ALL {
            match self.last_usable_ply(side, ply) {
                Some(computed_ply) => self.update::<BLOCKS>(network, side, computed_ply, ply),
                None => self.refresh::<BLOCKS>(network, side, ply, position),
            }
        }
    }

    /// The latest ply, up to `ply`, whose accumulator is computed and can be updated from there.
    /// The walk back stops where the side's king bucket changed, since that changes every feature.
    #[inline(always)]
    fn last_usable_ply(&self, side: Color, mut ply: usize) -> Option<usize> {
        let perspective = self.states[ply].perspectives[side.index()];
        while !self.states[ply].is_computed[side.index()] {
            ply = ply.checked_sub(1)?;
            if self.states[ply].perspectives[side.index()] != perspective {
                return None;
            }
        }
        Some(ply)
    }

    /// Applies each move from `computed_ply` to `last_ply`. The accumulators in between are stored
    /// too, because the other children of those positions will start from them.
    #[inline(always)]
    fn update<const BLOCKS: usize>(
        &mut self,
        network: &Network,
        side: Color,
        computed_ply: usize,
        last_ply: usize,
    ) {
        let side = side.index();
        for ply in (computed_ply + 1)..=last_ply {
            let (earlier, later) = self.stack.split_at_mut(ply);
            let before = &earlier[ply - 1][side];
            let after = &mut later[0][side];
            let state = &mut self.states[ply];
            match state.dirty_pieces {
                Some(dirty) => {
                    dirty.apply::<BLOCKS>(network, state.perspectives[side], before, after);
                }
                None => *after = *before,
            }
            state.is_computed[side] = true;
        }
    }

    /// Computes an accumulator without the help of an earlier ply.
    #[inline(always)]
    fn refresh<const BLOCKS: usize>(
        &mut self,
        network: &Network,
        side: Color,
        ply: usize,
        position: &Position,
    ) {
        let perspective = self.states[ply].perspectives[side.index()];
        let accumulator = self.finny_table.refresh::<BLOCKS>(network, perspective, position);
        self.stack[ply][side.index()][..BLOCKS].copy_from_slice(&accumulator);
        self.states[ply].is_computed[side.index()] = true;
    }
}
