//! The *exits* of a table: the captures and promotions, which lead to tables that are already made.

use std::collections::hash_map::{Entry, HashMap};

use rayon::prelude::*;
use taishi_core::{Bitboard, Color, Kind, Role, Rules, Square, attacks};

use super::graph::Graph;
use crate::index::placement::{Placement, Spare};
use crate::index::position_set::PositionSet;
use crate::index::slab::Slab;
use crate::{Error, Material, Tables, Value};

/// Raises each position's value in `slabs` to the value of its best exit.
pub(super) fn rate(
    graph: &Graph,
    tables: &Tables,
    mover: Color,
    slabs: &mut [Slab],
) -> Result<(), Error> {
    let mut work: Vec<(&Placement, &mut Slab)> = graph.placements.iter().zip(slabs).collect();
    // A spare is a piece other than the two kings. Each pass rates the exits that remove one spare
    // from its square. For a spare of the mover's, these are its captures and promotions. For a
    // spare of the opponent's, these are the moves by which the mover's king captures it.
    let spare_count = graph.name.material.pieces() - 2;
    for index in 0..spare_count {
        // Slabs that differ only in this spare lead to the same few slabs. They are rated together,
        // so that each slab that they lead to is unpacked only once.
        let other_spares =
            |placement: &Placement| placement.without(placement.spares[index].square).number();
        work.sort_by_cached_key(|(placement, _)| other_spares(placement));
        let groups =
            work.par_chunk_by_mut(|(one, _), (next, _)| other_spares(one) == other_spares(next));
        groups.try_for_each(|group| {
            let mut rater = Rater { tables, rules: graph.name.rules, mover, cache: HashMap::new() };
            for (placement, slab) in group {
                let spare = placement.spares[index];
                if spare.color == mover {
                    rater.rate_moves_of_spare(placement, spare, slab)?;
                } else {
                    rater.rate_captures_by_king(placement, spare, slab)?;
                }
            }
            Ok(())
        })?;
    }
    if graph.every_move_ends_the_game(mover) {
        work.par_iter_mut().for_each(|(placement, slab)| rate_bare_king(placement, mover, slab));
    }
    Ok(())
}

/// Under the bare-king rule a bare king's move loses, unless it takes the other side's last spare.
fn rate_bare_king(placement: &Placement, mover: Color, slab: &mut Slab) {
    if placement.spares.len() > 1 {
        for value in slab.as_flattened_mut() {
            if *value != Value::NONE {
                *value = Value::loss(1);
            }
        }
    }
    let mut can_step = PositionSet::EMPTY;
    can_step.add_king_steps(mover, &PositionSet::legal(placement, !mover));
    for (values, row) in slab.iter_mut().zip(can_step.rows) {
        for white in row {
            raise(&mut values[white.index()], Value::loss(1));
        }
    }
}

/// Rates the exits of one side, for a group of slabs.
struct Rater<'a> {
    tables: &'a Tables,
    rules: Rules,
    mover: Color,
    /// The cached results of `arrival_values`.
    cache: HashMap<Placement, Box<Slab>>,
}

impl Rater<'_> {
    /// What it is worth to the mover to arrive in each position of a placement. That is
    /// [`Value::NONE`] where the move would be illegal.
    fn arrival_values(&mut self, placement: Placement) -> Result<&Slab, Error> {
        let vacant = match self.cache.entry(placement) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let mut slab = self.tables.slab(self.rules, vacant.key(), !self.mover)?;
        for value in slab.as_flattened_mut() {
            *value = if *value == Value::NONE { Value::NONE } else { value.before() };
        }
        Ok(vacant.insert(slab))
    }

    /// Calls `apply` with the arrival values of a move. `role_before` is the moving piece's role
    /// before any promotion.
    fn with_arrival_values(
        &mut self,
        placement: Placement,
        role_before: Role,
        apply: impl FnOnce(&Slab),
    ) -> Result<(), Error> {
        if role_before == Role::Elephant
            && !self.rules.promotion_answers_check()
            && let Some(square) = placement.prince(self.mover)
        {
            // Under this preset, an elephant's move must be legal without its promotion too.
            let elephant = Spare { color: self.mover, role: Role::Elephant, square };
            let in_check = PositionSet::checked(&placement.with(elephant), self.mover);
            let mut arrivals = Box::new(*self.arrival_values(placement)?);
            in_check.assign(&mut arrivals, Value::NONE);
            apply(&arrivals);
        } else {
            apply(self.arrival_values(placement)?);
        }
        Ok(())
    }

    /// Rates the captures and promotions of one of the mover's spares.
    fn rate_moves_of_spare(
        &mut self,
        placement: &Placement,
        spare: Spare,
        slab: &mut Slab,
    ) -> Result<(), Error> {
        let mover = self.mover;
        let from = spare.square;
        let others = placement.without(from);
        let friends: Bitboard = placement.of(mover).map(|friend| friend.square).collect();
        let zone = Bitboard::promotion_zone(mover);
        for to in attacks::of(mover, spare.role, from, placement.occupied()) - friends {
            let path = attacks::between(from, to);
            let takes_a_spare = others.occupied().contains(to);
            let may_promote = zone.contains(from) || zone.contains(to);
            let promoted_role = if may_promote {
                Material::kind_of(spare.role).promoted().map(Kind::role)
            } else {
                None
            };
            for role in std::iter::once(spare.role).chain(promoted_role) {
                let arriving = Spare { role, square: to, ..spare };
                if !arriving.is_mobile() {
                    continue;
                }
                if takes_a_spare || role != spare.role {
                    self.with_arrival_values(others.with(arriving), spare.role, |arrivals| {
                        raise_where_unblocked(slab, arrivals, path);
                    })?;
                }
                // An opponent with a prince may leave its king to be taken. If the king stands on
                // `to`, the prince counts as the king from then on.
                if !takes_a_spare && let Some(prince) = others.prince(!mover) {
                    let after = others.without(prince).with(arriving);
                    self.with_arrival_values(after, spare.role, |arrivals| {
                        for ours in !path {
                            let before = Kings { ours, theirs: to };
                            let after = Kings { ours, theirs: prince };
                            raise_one(slab, arrivals, mover, before, after);
                        }
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Rates the captures by the mover's king that take `victim` out of the placement.
    fn rate_captures_by_king(
        &mut self,
        placement: &Placement,
        victim: Spare,
        slab: &mut Slab,
    ) -> Result<(), Error> {
        let mover = self.mover;
        let arrivals = self.arrival_values(placement.without(victim.square))?;
        let next_to = |square| attacks::steps(mover, Role::Royal, square);
        for theirs in Square::ALL {
            for ours in next_to(victim.square) {
                let after = Kings { ours: victim.square, theirs };
                raise_one(slab, arrivals, mover, Kings { ours, theirs }, after);
            }
            // A prince also leaves the placement when its king is taken, as it then counts as the king.
            if victim.role == Role::Royal {
                for ours in next_to(theirs) {
                    let after = Kings { ours: theirs, theirs: victim.square };
                    raise_one(slab, arrivals, mover, Kings { ours, theirs }, after);
                }
            }
        }
        Ok(())
    }
}

/// The squares of the mover's king and of the opponent's.
#[derive(Clone, Copy)]
struct Kings {
    ours: Square,
    theirs: Square,
}

impl Kings {
    /// The indices into a slab: Black's king, and then White's.
    #[inline]
    fn indices(self, mover: Color) -> (usize, usize) {
        match mover {
            Color::Black => (self.ours.index(), self.theirs.index()),
            Color::White => (self.theirs.index(), self.ours.index()),
        }
    }
}

#[inline]
fn raise(value: &mut Value, exit: Value) {
    *value = exit.max(*value);
}

/// Rates one exit, which changes the kings' squares from `before` to `after`.
#[inline]
fn raise_one(slab: &mut Slab, arrivals: &Slab, mover: Color, before: Kings, after: Kings) {
    let (black, white) = after.indices(mover);
    let exit = arrivals[black][white];
    let (black, white) = before.indices(mover);
    raise(&mut slab[black][white], exit);
}

/// Rates an exit that leaves both kings where they are, wherever neither stands on its `path`.
fn raise_where_unblocked(slab: &mut Slab, arrivals: &Slab, path: Bitboard) {
    // Where White's king blocks, a ceiling of `NONE` cancels the exit. That takes no branch, so the
    // inner loop vectorises.
    let ceilings =
        Square::ALL.map(|white| if path.contains(white) { Value::NONE } else { Value::win(0) });
    for black in !path {
        let exits = arrivals[black.index()].iter().zip(&ceilings);
        for (value, (&exit, &ceiling)) in slab[black.index()].iter_mut().zip(exits) {
            raise(value, exit.min(ceiling));
        }
    }
}
