//! The slabs of one table, and the moves that stay inside it: those that neither capture nor promote.

use std::borrow::Borrow;

use rayon::prelude::*;
use taishi_core::{Color, Square, attacks};

use crate::Name;
use crate::index::cells::Cells;
use crate::index::placement::{Placement, Spare};

/// A move of a piece other than the king, which leads to another slab.
#[derive(Clone, Copy)]
struct Link {
    slab: u32,
    /// Whether that slab is the mirror image of the result. If so, the squares are mirrored too.
    is_mirrored: bool,
    from: Square,
    to: Square,
}

pub(super) struct Graph {
    pub(super) name: Name,
    pub(super) placements: Vec<Placement>,
    /// By mover and slab.
    links: [Vec<Vec<Link>>; 2],
}

impl Graph {
    pub(super) fn new(name: Name) -> Self {
        let placements: Vec<_> = Placement::all_stored(name.material).collect();
        let numbers: Vec<_> = placements.iter().map(Placement::number).collect();
        let link = |placement: &Placement, spare: Spare, to: Square| {
            let moved = placement.without(spare.square).with(Spare { square: to, ..spare });
            let (number, is_mirrored) = moved.stored();
            let [from, to] =
                [spare.square, to].map(|end| if is_mirrored { end.mirrored() } else { end });
            // There is no slab where the piece would have had to promote.
            Some(Link { slab: numbers.binary_search(&number).ok()? as u32, is_mirrored, from, to })
        };
        let links_from = |placement: &Placement, mover| {
            let occupied = placement.occupied();
            let moves = placement.of(mover).flat_map(|spare| {
                let reach = attacks::of(mover, spare.role, spare.square, occupied) - occupied;
                reach.into_iter().filter_map(move |to| link(placement, spare, to))
            });
            moves.collect()
        };
        let links = Color::ALL.map(|mover| {
            placements.par_iter().map(|placement| links_from(placement, mover)).collect()
        });
        Self { name, placements, links }
    }

    /// Whether any move of this side ends the game, as a bare king's does under that preset.
    pub(super) fn has_last_move(&self, mover: Color) -> bool {
        self.name.rules.bare_king_loses() && self.placements[0].of(mover).next().is_none()
    }

    /// The slabs that a move can lead to from this one.
    pub(super) fn successors(&self, slab: usize, mover: Color) -> impl Iterator<Item = usize> {
        self.links[mover.index()][slab].iter().map(|link| link.slab as usize).chain([slab])
    }

    /// The positions of a slab from which a move leads into a set, which `targets` gives by slab.
    /// Some that are not legal may be among them.
    pub(super) fn origins<T: Borrow<Cells>>(
        &self,
        slab: usize,
        mover: Color,
        targets: impl Fn(usize) -> Option<T>,
    ) -> Cells {
        let (mut origins, mut mirrored) = (Cells::EMPTY, None);
        if self.has_last_move(mover) {
            return origins;
        }
        if let Some(targets) = targets(slab) {
            origins.add_king_steps(mover, targets.borrow());
        }
        for link in &self.links[mover.index()][slab] {
            if let Some(targets) = targets(link.slab as usize) {
                let sum = if link.is_mirrored {
                    mirrored.get_or_insert(Cells::EMPTY)
                } else {
                    &mut origins
                };
                sum.add_unblocked(targets.borrow(), attacks::between(link.from, link.to));
            }
        }
        if let Some(mirrored) = &mirrored {
            origins.add_mirrored(mirrored);
        }
        origins
    }
}
