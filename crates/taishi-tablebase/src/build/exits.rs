//! The moves that leave a table: captures and promotions. Their values come from tables already made.

use std::collections::hash_map::{Entry, HashMap};

use rayon::prelude::*;
use taishi_core::{Bitboard, Color, Role, Rules, Square, attacks};

use super::graph::Graph;
use crate::Material;
use crate::index::cells::Cells;
use crate::index::placement::{Placement, Spare};
use crate::index::slab::Slab;
use crate::{Error, Tables, Value};

/// Raises each value of `slabs` to that of the position's best exit.
pub(super) fn rate(
    graph: &Graph,
    tables: &Tables,
    mover: Color,
    slabs: &mut [Slab],
) -> Result<(), Error> {
    let mut work: Vec<_> = graph.placements.iter().zip(slabs).collect();
    for piece in 0..graph.name.material.pieces() - 2 {
        // Slabs that differ only in this piece lead to the same few, which are unpacked once.
        let others = |placement: &Placement| placement.without(placement.0[piece].square).number();
        work.sort_by_cached_key(|(placement, _)| others(placement));
        work.par_chunk_by_mut(|one, next| others(one.0) == others(next.0)).try_for_each(
            |group| {
                let mut exits =
                    Exits { tables, rules: graph.name.rules, mover, known: HashMap::new() };
                group.iter_mut().try_for_each(|(placement, slab)| match placement.0[piece] {
                    own if own.color == mover => exits.by_piece(placement, own, slab),
                    victim => exits.by_king(placement, victim, slab),
                })
            },
        )?;
    }
    if graph.has_last_move(mover) {
        work.par_iter_mut().for_each(|(placement, slab)| rate_last_moves(placement, mover, slab));
    }
    Ok(())
}

/// A bare king's move loses, unless it takes the other side's last spare piece.
fn rate_last_moves(placement: &Placement, mover: Color, slab: &mut Slab) {
    for value in slab.as_flattened_mut() {
        if *value != Value::NONE && placement.0.len() > 1 {
            *value = Value::loss(1);
        }
    }
    let mut can_step = Cells::EMPTY;
    can_step.add_king_steps(mover, &Cells::legal(placement, !mover));
    for (values, row) in slab.iter_mut().zip(can_step.0) {
        row.into_iter().for_each(|white| raise(&mut values[white.index()], Value::loss(1)));
    }
}

#[inline]
fn raise(value: &mut Value, offer: Value) {
    *value = offer.max(*value);
}

struct Exits<'a> {
    tables: &'a Tables,
    rules: Rules,
    mover: Color,
    known: HashMap<Placement, Box<Slab>>,
}

impl Exits<'_> {
    /// What it is worth to move into each position of a placement: nothing, if that is illegal.
    fn arrivals(&mut self, placement: Placement) -> Result<&Slab, Error> {
        let vacant = match self.known.entry(placement) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let (placement, mover) = (vacant.key(), self.mover);
        let mut slab = self.tables.slab(self.rules, placement, !mover)?;
        for value in slab.as_flattened_mut() {
            *value = if *value == Value::NONE { Value::NONE } else { value.before() };
        }
        Ok(vacant.insert(slab))
    }

    /// The captures and promotions of one piece.
    fn by_piece(
        &mut self,
        placement: &Placement,
        piece: Spare,
        slab: &mut Slab,
    ) -> Result<(), Error> {
        let (mover, from, others) = (self.mover, piece.square, placement.without(piece.square));
        let friends: Bitboard = placement.of(mover).map(|spare| spare.square).collect();
        for to in attacks::of(mover, piece.role, from, placement.occupied()) - friends {
            let touches_the_zone =
                [from, to].iter().any(|&end| Bitboard::promotion_zone(mover).contains(end));
            let promoted = Material::kind_of(piece.role).promoted().filter(|_| touches_the_zone);
            for role in [piece.role].into_iter().chain(promoted.map(taishi_core::Kind::role)) {
                let (arriving, path) =
                    (Spare { role, square: to, ..piece }, attacks::between(from, to));
                let is_capture = others.occupied().contains(to);
                if !arriving.is_mobile() {
                    continue;
                }
                if is_capture || role != piece.role {
                    self.arrive(others.with(arriving), piece.role, |arrivals| {
                        raise_unblocked(slab, arrivals, path);
                    })?;
                }
                // It takes the other king, and the prince carries on in its place.
                if let Some(prince) = others.prince(!mover).filter(|_| !is_capture) {
                    self.arrive(others.without(prince).with(arriving), piece.role, |arrivals| {
                        let kings = (!path).into_iter().map(|own| ([own, to], [own, prince]));
                        raise_each(slab, arrivals, mover, kings);
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Hands over the `arrivals` of a move by a piece that had this `role`.
    fn arrive(
        &mut self,
        placement: Placement,
        role: Role,
        take: impl FnOnce(&Slab),
    ) -> Result<(), Error> {
        let (mover, prince) = (self.mover, placement.prince(self.mover));
        match prince.filter(|_| role == Role::Elephant && !self.rules.promotion_answers_check()) {
            None => take(self.arrivals(placement)?),
            // Under this preset the move must be legal without the promotion too.
            Some(square) => {
                let unpromoted = placement.with(Spare { color: mover, role, square });
                let mut arrivals = Box::new(*self.arrivals(placement)?);
                Cells::checked(&unpromoted, mover).mark(&mut arrivals, Value::NONE);
                take(&arrivals);
            }
        }
        Ok(())
    }

    /// The king's captures that remove one piece from the placement.
    fn by_king(
        &mut self,
        placement: &Placement,
        victim: Spare,
        slab: &mut Slab,
    ) -> Result<(), Error> {
        let (mover, square) = (self.mover, victim.square);
        let arrivals = self.arrivals(placement.without(square))?;
        let around = |square| attacks::steps(mover, Role::Royal, square);
        for other in Square::ALL {
            let takes_it = around(square).into_iter().map(|own| ([own, other], [square, other]));
            raise_each(slab, arrivals, mover, takes_it);
            if victim.role == Role::Royal {
                let takes_the_king =
                    around(other).into_iter().map(|own| ([own, other], [other, square]));
                raise_each(slab, arrivals, mover, takes_the_king);
            }
        }
        Ok(())
    }
}

/// For a move that leaves both kings where they are, if neither stands on its `path`.
fn raise_unblocked(slab: &mut Slab, arrivals: &Slab, path: Bitboard) {
    let ceilings =
        Square::ALL.map(|white| if path.contains(white) { Value::NONE } else { Value::win(0) });
    for black in !path {
        let offers = arrivals[black.index()].iter().zip(&ceilings);
        for (value, (&offer, &ceiling)) in slab[black.index()].iter_mut().zip(offers) {
            raise(value, offer.min(ceiling));
        }
    }
}

/// For moves given by the kings' squares before and after, the mover's king first.
fn raise_each(
    slab: &mut Slab,
    arrivals: &Slab,
    mover: Color,
    kings: impl Iterator<Item = ([Square; 2], [Square; 2])>,
) {
    let (black, white) = (mover.index(), (!mover).index());
    for (before, after) in kings {
        let offer = arrivals[after[black].index()][after[white].index()];
        raise(&mut slab[before[black].index()][before[white].index()], offer);
    }
}
