//! Where the pieces other than the two kings stand. A table has one [`Slab`] for each such
//! placement and side to move.
//!
//! [`Slab`]: crate::index::slab::Slab

use arrayvec::ArrayVec;
use taishi_core::{Bitboard, Color, Kind, Piece, Position, Role, Square, attacks};

use crate::{MAX_PIECES, Material};

/// A piece other than the two kings. A *royal* is a king or a crown prince. If a side has both,
/// either may count as its king, and the other is then a spare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spare {
    pub(crate) color: Color,
    pub(crate) role: Role,
    pub(crate) square: Square,
}

impl Spare {
    /// Whether the piece could ever move from its square. A pawn on the last rank could not, and
    /// would have had to promote.
    pub(crate) fn is_mobile(self) -> bool {
        !attacks::of(self.color, self.role, self.square, Bitboard::EMPTY).is_empty()
    }
}

/// A number that is different for each side to move and each list of up to five pieces. The pieces
/// must come in the order of their squares.
#[inline]
pub(crate) fn exact_key(mover: Color, pieces: impl Iterator<Item = (Square, Piece)>) -> u64 {
    // The leading 1 tells a short list from a longer one that starts with zeros.
    let mut key = 0b10 | mover.index() as u64;
    for (square, piece) in pieces {
        // A piece takes 12 bits: 1 for its colour, 4 for its role and 7 for its square.
        let bits = piece.color.index() << 11 | piece.kind.role().index() << 7 | square.index();
        key = key << 12 | bits as u64;
    }
    key
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Placement {
    pub(crate) spares: ArrayVec<Spare, { MAX_PIECES - 2 }>,
}

/// The placement that a table stores in place of another. Some placements differ only by left-right
/// mirroring or by the order of identical pieces. The canonical one among them has the lowest
/// number.
#[derive(Clone, Copy)]
pub(crate) struct Canonical {
    pub(crate) number: u32,
    /// Whether the stored placement is the mirror image of the original placement.
    pub(crate) is_mirrored: bool,
}

impl FromIterator<Spare> for Placement {
    fn from_iter<I: IntoIterator<Item = Spare>>(spares: I) -> Self {
        Self { spares: spares.into_iter().collect() }
    }
}

impl Placement {
    /// How many numbers the placements of a material take, whether they are possible or not.
    pub(crate) fn count(material: Material) -> u32 {
        81_u32.pow(material.pieces() as u32 - 2)
    }

    /// The squares of the spares, read as the digits of a number in base 81.
    pub(crate) fn number(&self) -> u32 {
        self.spares.iter().fold(0, |number, spare| 81 * number + spare.square.index() as u32)
    }

    /// The placement with this [`number`](Self::number), if the pieces can stand so.
    pub(crate) fn from_number(material: Material, mut number: u32) -> Option<Self> {
        let unplaced = |(color, role)| Spare { color, role, square: Square::S1a };
        let mut placement: Self = material.spares().map(unplaced).collect();
        for spare in placement.spares.iter_mut().rev() {
            spare.square = Square::ALL[number as usize % 81];
            number /= 81;
        }
        let are_apart = placement.occupied().len() as usize == placement.spares.len();
        let are_mobile = placement.spares.iter().all(|spare| spare.is_mobile());
        (are_apart && are_mobile).then_some(placement)
    }

    /// Every possible placement of a material, in the order of their numbers.
    pub(crate) fn all(material: Material) -> impl Iterator<Item = Self> {
        (0..Self::count(material)).filter_map(move |number| Self::from_number(material, number))
    }

    /// The placements that a table stores, in the order of their numbers.
    pub(crate) fn all_canonical(material: Material) -> impl Iterator<Item = Self> {
        Self::all(material).filter(|placement| placement.canonical().number == placement.number())
    }

    pub(crate) fn canonical(&self) -> Canonical {
        let plain = self.clone().sorted().number();
        let mirrored = self.mirrored().sorted().number();
        Canonical { number: plain.min(mirrored), is_mirrored: mirrored < plain }
    }

    /// The spares in the order of the table's name, and identical spares in the order of their
    /// squares.
    fn sorted(mut self) -> Self {
        self.spares.sort_unstable_by_key(|spare| {
            (spare.color.index(), Material::precedence(spare.role), spare.square)
        });
        self
    }

    /// The placement's material, and whether the table has the colours the other way round.
    pub(crate) fn material(&self) -> (Material, bool) {
        Material::with_spares(self.spares.iter().map(|spare| (spare.color, spare.role)))
    }

    /// Exchanges left and right.
    fn mirrored(&self) -> Self {
        self.spares
            .iter()
            .map(|&spare| Spare { square: spare.square.mirrored(), ..spare })
            .collect()
    }

    /// Exchanges the colours, and turns the board round.
    pub(crate) fn flipped(&self) -> Self {
        let flip =
            |&spare: &Spare| Spare { color: !spare.color, square: spare.square.flipped(), ..spare };
        self.spares.iter().map(flip).collect()
    }

    /// The placement with whatever stands on a square taken off.
    pub(crate) fn without(&self, square: Square) -> Self {
        self.spares.iter().copied().filter(|spare| spare.square != square).collect()
    }

    /// The placement with a piece added, in place of any on its square.
    pub(crate) fn with(&self, spare: Spare) -> Self {
        let mut placement = self.without(spare.square);
        placement.spares.push(spare);
        placement
    }

    /// The spares of one side.
    pub(crate) fn of(&self, color: Color) -> impl Iterator<Item = Spare> {
        self.spares.iter().copied().filter(move |spare| spare.color == color)
    }

    pub(crate) fn occupied(&self) -> Bitboard {
        self.spares.iter().map(|spare| spare.square).collect()
    }

    /// Where a side's second royal stands.
    pub(crate) fn prince(&self, color: Color) -> Option<Square> {
        self.of(color).find(|spare| spare.role == Role::Royal).map(|spare| spare.square)
    }

    /// The position with the kings on these squares, Black's first, unless a square is shared.
    pub(crate) fn position(&self, kings: [Square; 2], mover: Color) -> Option<Position> {
        let kings =
            Color::ALL.map(|color| (kings[color.index()], Piece { color, kind: Kind::King }));
        let spares = self.spares.iter().enumerate().map(|(index, spare)| {
            let golds = || self.of(spare.color).filter(|own| own.role == Role::Gold).count();
            // No side has a third gold, but a promoted pawn moves like one.
            let is_third_gold = index == 2 && golds() == 3;
            let kind =
                if is_third_gold { Kind::PromotedPawn } else { Material::kind_of(spare.role) };
            (spare.square, Piece { color: spare.color, kind })
        });
        Position::compose(kings.into_iter().chain(spares), mover, 0).ok()
    }
}
