//! A move changes few inputs, so the hidden layer's sums are updated and not recomputed. They are
//! updated only when a position is evaluated, which many never are.

use bytemuck::Zeroable;
use taishi_core::{AttackMaps, Bitboard, Color, Cpu, Kind, Move, Position, Role, Square};

use crate::block::{Block, MAX_BLOCKS, Sums};
use crate::features::Perspective;
use crate::network::Network;

/// A move, as the inputs see it.
#[derive(Clone, Copy)]
struct Change {
    mover: Color,
    mv: Move,
    leaving: Role,
    arriving: Role,
    victim: Option<Role>,
}

/// One position of the line being searched. The arrays are by colour.
#[derive(Clone, Copy)]
struct Step {
    /// What led here. A null move changes nothing.
    change: Option<Change>,
    views: [Perspective; 2],
    has_sums: [bool; 2],
    /// The material lead of the side to move.
    lead: i32,
}

/// The last position that was summed from one view. When a king returns to a square, few other
/// pieces have moved since it was last there.
#[derive(Clone)]
struct Snapshot {
    position: Position,
    sums: Sums,
}

impl Snapshot {
    #[cold]
    fn of(network: &Network, view: Perspective, position: &Position) -> Box<Self> {
        Box::new(Self { position: *position, sums: network.sums(view, position) })
    }
}

/// One thread's sums for each ply, so that taking a move back costs nothing.
pub struct Accumulators {
    steps: Vec<Step>,
    sums: Vec<[Sums; 2]>,
    /// By side and by the square of its king.
    snapshots: Vec<Option<Box<Snapshot>>>,
}

#[inline(always)]
fn views_of(position: &Position) -> [Perspective; 2] {
    [Perspective::new(position, Color::Black), Perspective::new(position, Color::White)]
}

impl Accumulators {
    /// For a search of up to so many plies.
    pub fn new(plies: usize) -> Self {
        let views = views_of(&Position::start());
        Self {
            steps: vec![Step { change: None, views, has_sums: [false; 2], lead: 0 }; plies],
            sums: vec![Zeroable::zeroed(); plies],
            snapshots: vec![None; 2 * 81],
        }
    }

    /// Must be called before another network is used.
    pub fn forget(&mut self) {
        self.snapshots.fill(None);
    }

    /// Starts a search from a position.
    pub fn reset(&mut self, network: &Network, root: &Position) {
        let (views, lead) = (views_of(root), network.lead(root));
        self.steps[0] = Step { change: None, views, has_sums: [false; 2], lead };
    }

    /// Notes a move, or a null move, from `ply` to the next.
    #[inline(always)]
    pub fn advance(
        &mut self,
        network: &Network,
        ply: usize,
        (before, mv, after): (&Position, Option<Move>, &Position),
    ) {
        let Step { mut views, mut lead, .. } = self.steps[ply];
        let mut change = None;
        if let Some(mv) = mv {
            let (leaving, arriving) =
                (before.role_at_unchecked(mv.from()), after.role_at_unchecked(mv.to()));
            let victim = before.kind_at(mv.to()).map(Kind::role);
            lead += network.worth(arriving) - network.worth(leaving);
            lead += victim.map_or(0, |victim| network.worth(victim));
            if arriving == Role::Royal || victim == Some(Role::Royal) {
                views = views_of(after);
            }
            change = Some(Change { mover: before.side_to_move(), mv, leaving, arriving, victim });
        }
        self.steps[ply + 1] = Step { change, views, has_sums: [false; 2], lead: -lead };
    }

    /// The score of the position at `ply`. Its sums are brought up to date only now.
    #[inline(always)]
    pub fn evaluate(
        &mut self,
        network: &Network,
        ply: usize,
        position: &Position,
        maps: &AttackMaps,
        cpu: Cpu,
    ) -> i32 {
        // With a constant width, a view's sums stay in registers.
        match network.blocks() {
            1 => self.catch_up::<1>(network, ply, position),
            2 => self.catch_up::<2>(network, ply, position),
            3 => self.catch_up::<3>(network, ply, position),
            _ => self.catch_up::<MAX_BLOCKS>(network, ply, position),
        }
        let (sums, us) = (&self.sums[ply], position.side_to_move());
        network.output([&sums[us.index()], &sums[(!us).index()]], position, maps, cpu)
            + self.steps[ply].lead
    }

    #[inline(always)]
    fn catch_up<const BLOCKS: usize>(
        &mut self,
        network: &Network,
        ply: usize,
        position: &Position,
    ) {
        for side in Color::ALL {
            match self.last_summed(side, ply) {
                Some(base) => self.update::<BLOCKS>(network, side, base, ply),
                None => self.refresh::<BLOCKS>(network, side, ply, position),
            }
        }
    }

    /// The latest ply with sums that can be updated. Offsets are taken from the king, so when it
    /// moves or falls they all change.
    #[inline(always)]
    fn last_summed(&self, side: Color, mut ply: usize) -> Option<usize> {
        let view = self.steps[ply].views[side.index()];
        while !self.steps[ply].has_sums[side.index()] {
            ply = ply.checked_sub(1).filter(|&ply| self.steps[ply].views[side.index()] == view)?;
        }
        Some(ply)
    }

    #[inline(always)]
    fn update<const BLOCKS: usize>(
        &mut self,
        network: &Network,
        side: Color,
        base: usize,
        last: usize,
    ) {
        let mut sums = leading::<BLOCKS>(&self.sums[base][side.index()]);
        for ply in (base + 1)..=last {
            let step = &mut self.steps[ply];
            let view = step.views[side.index()];
            if let Some(Change { mover, mv, leaving, arriving, victim }) = step.change {
                network.apply(Block::add, view.features(mover, arriving, mv.to()), &mut sums);
                network.apply(Block::subtract, view.features(mover, leaving, mv.from()), &mut sums);
                if let Some(victim) = victim {
                    let taken = view.features(!mover, victim, mv.to());
                    network.apply(Block::subtract, taken, &mut sums);
                }
            }
            step.has_sums[side.index()] = true;
            self.sums[ply][side.index()][..BLOCKS].copy_from_slice(&sums);
        }
    }

    #[inline(always)]
    fn refresh<const BLOCKS: usize>(
        &mut self,
        network: &Network,
        side: Color,
        ply: usize,
        position: &Position,
    ) {
        let view = self.steps[ply].views[side.index()];
        let slot = &mut self.snapshots[81 * side.index() + view.anchor().index()];
        let snapshot = &mut **slot.get_or_insert_with(|| Snapshot::of(network, view, position));
        let (old, mut sums) = (&snapshot.position, leading::<BLOCKS>(&snapshot.sums));
        let changed = differences(old, position);
        for square in changed & old.occupied() {
            network.apply(Block::subtract, features_at(view, old, square), &mut sums);
        }
        for square in changed & position.occupied() {
            network.apply(Block::add, features_at(view, position, square), &mut sums);
        }
        snapshot.sums[..BLOCKS].copy_from_slice(&sums);
        self.sums[ply][side.index()][..BLOCKS].copy_from_slice(&sums);
        snapshot.position = *position;
        self.steps[ply].has_sums[side.index()] = true;
    }
}

#[inline(always)]
fn leading<const BLOCKS: usize>(sums: &Sums) -> [Block; BLOCKS] {
    *sums.first_chunk().expect("no network is wider than the sums")
}

#[inline(always)]
fn features_at(view: Perspective, position: &Position, square: Square) -> [usize; 2] {
    let is_white = position.by_color(Color::White).contains(square);
    view.features(Color::ALL[usize::from(is_white)], position.role_at_unchecked(square), square)
}

/// The squares on which two positions differ.
#[inline(always)]
fn differences(one: &Position, other: &Position) -> Bitboard {
    let mut squares = one.by_color(Color::Black) ^ other.by_color(Color::Black);
    for role in Role::ALL {
        squares |= one.by_role(role) ^ other.by_role(role);
    }
    squares
}
