//! Where the pieces other than the two kings stand. A table has one [`Slab`] for each such
//! placement and side to move.
//!
//! [`Slab`]: crate::index::slab::Slab

use arrayvec::ArrayVec;
use taishi_core::{Bitboard, Color, Kind, Piece, Position, Role, Square, attacks};

use crate::{MAX_PIECES, Material};

/// A piece beside the kings. Of a side's two royals, either may count as its king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spare {
    pub(crate) color: Color,
    pub(crate) role: Role,
    pub(crate) square: Square,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Placement(pub(crate) ArrayVec<Spare, { MAX_PIECES - 2 }>);

impl Spare {
    /// Whether it could ever move from its square.
    pub(crate) fn is_mobile(self) -> bool {
        !attacks::of(self.color, self.role, self.square, Bitboard::EMPTY).is_empty()
    }
}

impl Placement {
    /// How many numbers the placements of a material take, possible or not.
    pub(crate) fn count(material: Material) -> u32 {
        81_u32.pow(material.pieces() as u32 - 2)
    }

    /// The placement with this [`number`](Self::number), if the pieces can stand so.
    pub(crate) fn numbered(material: Material, mut number: u32) -> Option<Self> {
        let unplaced = |(color, role)| Spare { color, role, square: Square::S1a };
        let mut placement = Self(material.spares().map(unplaced).collect());
        for spare in placement.0.iter_mut().rev() {
            (spare.square, number) = (Square::ALL[number as usize % 81], number / 81);
        }
        let are_apart = placement.occupied().len() as usize == placement.0.len();
        (are_apart && placement.0.iter().all(|spare| spare.is_mobile())).then_some(placement)
    }

    /// The placements that a table stores, by number.
    pub(crate) fn all_stored(material: Material) -> impl Iterator<Item = Self> {
        (0..Self::count(material)).filter_map(move |number| {
            Self::numbered(material, number).filter(|placement| placement.stored().0 == number)
        })
    }

    /// The squares as digits in base 81.
    pub(crate) fn number(&self) -> u32 {
        self.0.iter().fold(0, |number, spare| 81 * number + spare.square.index() as u32)
    }

    /// The number of the placement that is stored for this one, and whether it is its mirror image.
    pub(crate) fn stored(&self) -> (u32, bool) {
        let number = |mut placement: Self| {
            let order = |spare: &Spare| {
                (spare.color.index(), Material::precedence(spare.role), spare.square)
            };
            placement.0.sort_unstable_by_key(order);
            placement.number()
        };
        let mirrored = self.map(|spare| Spare { square: spare.square.mirrored(), ..spare });
        (number(self.clone()), false).min((number(mirrored), true))
    }

    /// Its material, and whether the table has the colours the other way round.
    pub(crate) fn material(&self) -> (Material, bool) {
        Material::with_spares(self.0.iter().map(|spare| (spare.color, spare.role)))
    }

    pub(crate) fn flipped(&self) -> Self {
        self.map(|spare| Spare { color: !spare.color, square: spare.square.flipped(), ..spare })
    }

    fn map(&self, change: impl FnMut(Spare) -> Spare) -> Self {
        Self(self.0.iter().copied().map(change).collect())
    }

    /// With whatever stands on a square taken off.
    pub(crate) fn without(&self, square: Square) -> Self {
        Self(self.0.iter().copied().filter(|spare| spare.square != square).collect())
    }

    /// With a piece added, in place of any on its square.
    pub(crate) fn with(&self, spare: Spare) -> Self {
        let mut placement = self.without(spare.square);
        placement.0.push(spare);
        placement
    }

    pub(crate) fn of(&self, color: Color) -> impl Iterator<Item = Spare> {
        self.0.iter().copied().filter(move |spare| spare.color == color)
    }

    pub(crate) fn occupied(&self) -> Bitboard {
        self.0.iter().map(|spare| spare.square).collect()
    }

    /// Where a side's second royal stands.
    pub(crate) fn prince(&self, color: Color) -> Option<Square> {
        self.of(color).find(|spare| spare.role == Role::Royal).map(|spare| spare.square)
    }

    /// The position with the kings on these squares, Black's first, unless a square is shared.
    pub(crate) fn position(&self, kings: [Square; 2], mover: Color) -> Option<Position> {
        let kings =
            Color::ALL.map(|color| (kings[color.index()], Piece { color, kind: Kind::King }));
        let spares = self.0.iter().enumerate().map(|(index, &Spare { color, role, square })| {
            // No side starts with a third gold.
            let is_third =
                index == 2 && self.of(color).filter(|own| own.role == Role::Gold).count() == 3;
            (
                square,
                Piece {
                    color,
                    kind: if is_third { Kind::PromotedPawn } else { Material::kind_of(role) },
                },
            )
        });
        Position::compose(kings.into_iter().chain(spares), mover, 0).ok()
    }
}
