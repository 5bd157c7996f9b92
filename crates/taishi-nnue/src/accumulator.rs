//! A move changes few inputs, so the hidden layer's sums are updated and not recomputed. They are
//! updated only when a position is evaluated, which many never are.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use taishi_core::{AttackMaps, Bitboard, Color, Cpu, Kind, Move, Position, Role, Square};

use crate::block::{Block, Sums};
use crate::features::View;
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
    views: [View; 2],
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
    fn of(network: &Network, view: View, position: &Position) -> Box<Self> {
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
fn views_of(position: &Position) -> [View; 2] {
    [View::new(position, Color::Black), View::new(position, Color::White)]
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
            let (leaving, arriving) = (before.role_at(mv.from()), after.role_at(mv.to()));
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
        for side in Color::ALL {
            match self.last_summed(side, ply) {
                Some(base) => {
                    for ply in (base + 1)..=ply {
                        self.update(network, side, ply);
                    }
                }
                None => self.refresh(network, side, ply, position),
            }
        }
        let (sums, us) = (&self.sums[ply], position.side_to_move());
        network.output([&sums[us.index()], &sums[(!us).index()]], position, maps, cpu)
            + self.steps[ply].lead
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
    fn update(&mut self, network: &Network, side: Color, ply: usize) {
        let (step, (above, below)) = (&mut self.steps[ply], self.sums.split_at_mut(ply));
        let (sums, source) = (&mut below[0][side.index()], Some(&above[ply - 1][side.index()]));
        let view = step.views[side.index()];
        step.has_sums[side.index()] = true;
        let Some(Change { mover, mv, leaving, arriving, victim }) = step.change else {
            return network.update(sums, source, &[], &[]);
        };
        let on = network.rows(view, mover, arriving, mv.to());
        let off = network.rows(view, mover, leaving, mv.from());
        match victim {
            None => network.update(sums, source, &on, &off),
            Some(victim) => {
                let taken = network.rows(view, !mover, victim, mv.to());
                network.update(sums, source, &on, [off, taken].as_flattened());
            }
        }
    }

    #[inline(always)]
    fn refresh(&mut self, network: &Network, side: Color, ply: usize, position: &Position) {
        let view = self.steps[ply].views[side.index()];
        let slot = &mut self.snapshots[81 * side.index() + view.anchor().index()];
        let Snapshot { position: old, sums } =
            &mut **slot.get_or_insert_with(|| Snapshot::of(network, view, position));
        let changed = differences(old, position);
        let (mut on, mut off) = (Rows::new(), Rows::new());
        for square in changed & old.occupied() {
            off.push(rows_at(network, view, old, square));
        }
        for square in changed & position.occupied() {
            on.push(rows_at(network, view, position, square));
        }
        network.update(sums, None, on.as_flattened(), off.as_flattened());
        *old = *position;
        self.sums[ply][side.index()] = *sums;
        self.steps[ply].has_sums[side.index()] = true;
    }
}

/// The weights of as many pieces as there can be.
type Rows<'a> = ArrayVec<[&'a [Block]; 2], 42>;

#[inline(always)]
fn rows_at<'a>(
    network: &'a Network,
    view: View,
    position: &Position,
    square: Square,
) -> [&'a [Block]; 2] {
    let is_white = position.by_color(Color::White).contains(square);
    network.rows(view, Color::ALL[usize::from(is_white)], position.role_at(square), square)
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
