//! The slabs of one table, and the moves that stay inside it: the moves that neither capture nor
//! promote.
//!
//! A slab is known here by its index in [`Graph::placements`].

use std::borrow::Borrow;

use rayon::prelude::*;
use taishi_core::{Color, Square, attacks};

use crate::Name;
use crate::index::placement::{Canonical, Placement, Spare};
use crate::index::position_set::PositionSet;

/// A move of a piece other than the king, which leads to another slab.
#[derive(Clone, Copy)]
struct Link {
    /// The slab that the move leads to.
    slab: u32,
    /// Whether that slab is the mirror image of the result. If so, `from` and `to` are mirrored too.
    is_mirrored: bool,
    from: Square,
    to: Square,
}

pub(super) struct Graph {
    pub(super) name: Name,
    /// The canonical placements, in the order of their numbers.
    pub(super) placements: Vec<Placement>,
    /// `links[mover][slab]` are the moves that leave a slab.
    links: [Vec<Vec<Link>>; 2],
}

impl Graph {
    pub(super) fn new(name: Name) -> Self {
        let placements: Vec<_> = Placement::all_canonical(name.material).collect();
        let numbers: Vec<_> = placements.iter().map(Placement::number).collect();
        let links = Color::ALL.map(|mover| {
            placements.par_iter().map(|placement| links_from(placement, mover, &numbers)).collect()
        });
        Self { name, placements, links }
    }

    /// Whether any move of this side ends the game, as a bare king's does under the bare-king rule.
    pub(super) fn every_move_ends_the_game(&self, mover: Color) -> bool {
        let is_bare = self.placements[0].of(mover).next().is_none();
        self.name.rules.bare_king_loses() && is_bare
    }

    /// The slabs that a move can lead to from this one. A step of the king stays in the same slab.
    pub(super) fn successors(&self, slab: usize, mover: Color) -> impl Iterator<Item = usize> {
        self.links[mover.index()][slab].iter().map(|link| link.slab as usize).chain([slab])
    }

    /// The retrograde step: the positions of a slab from which `mover` has a move into a set of
    /// targets. `targets_in` gives the targets in each slab. The result may include illegal
    /// positions.
    pub(super) fn predecessors<T: Borrow<PositionSet>>(
        &self,
        slab: usize,
        mover: Color,
        targets_in: impl Fn(usize) -> Option<T>,
    ) -> PositionSet {
        let mut found = PositionSet::EMPTY;
        if self.every_move_ends_the_game(mover) {
            return found;
        }
        if let Some(targets) = targets_in(slab) {
            found.add_king_steps(mover, targets.borrow());
        }
        // The positions found through mirrored slabs are collected separately, so that they are
        // mirrored back only once.
        let mut found_mirrored = None;
        for link in &self.links[mover.index()][slab] {
            let Some(targets) = targets_in(link.slab as usize) else { continue };
            let set = if link.is_mirrored {
                found_mirrored.get_or_insert(PositionSet::EMPTY)
            } else {
                &mut found
            };
            set.add_unblocked(targets.borrow(), attacks::between(link.from, link.to));
        }
        if let Some(found_mirrored) = &found_mirrored {
            found.add_mirrored(found_mirrored);
        }
        found
    }
}

/// The quiet moves of `mover`'s spares. `numbers` has the placement number of each slab.
fn links_from(placement: &Placement, mover: Color, numbers: &[u32]) -> Vec<Link> {
    let occupied = placement.occupied();
    let mut links = Vec::new();
    for spare in placement.of(mover) {
        let from = spare.square;
        for to in attacks::of(mover, spare.role, from, occupied) - occupied {
            let after = placement.without(from).with(Spare { square: to, ..spare });
            let Canonical { number, is_mirrored } = after.canonical();
            // The slab does not exist if the piece would have had to promote on `to`, so that move
            // is skipped.
            let Ok(slab) = numbers.binary_search(&number) else { continue };
            let (from, to) =
                if is_mirrored { (from.mirrored(), to.mirrored()) } else { (from, to) };
            links.push(Link { slab: slab as u32, is_mirrored, from, to });
        }
    }
    links
}
