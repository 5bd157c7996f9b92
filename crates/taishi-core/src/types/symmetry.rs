//! The game's two symmetries: the mirror between left and right, and the exchange of colours, which
//! turns the board round.

use crate::types::bitboard::FILE_1;
use crate::{Bitboard, Move, Piece, Position, Square};

impl Square {
    /// The square on the same rank and the opposite file.
    pub const fn mirrored(self) -> Self {
        Self::at(self.file().opposite(), self.rank())
    }

    /// The square as the other player sees it.
    pub const fn flipped(self) -> Self {
        Self::ALL[80 - self.index()]
    }
}

/// Exchanges the bits under `mask` with those `2 × width` places higher, and keeps those in between.
#[inline]
const fn swap_outer_parts(bits: u128, mask: u128, width: u32) -> u128 {
    let low = bits & mask;
    let middle = bits & (mask << width);
    let high = (bits >> (2 * width)) & mask;
    (low << (2 * width)) | middle | high
}

impl Bitboard {
    /// The set with each square [mirrored](Square::mirrored).
    #[inline]
    pub fn mirrored(self) -> Self {
        // The outer thirds of the board change places, and then the outer files of each third.
        const FIRST_THIRD: u128 = (1 << 27) - 1;
        const FIRST_FILE_OF_EACH_THIRD: u128 = FILE_1 | FILE_1 << 27 | FILE_1 << 54;
        let thirds_swapped = swap_outer_parts(self.bits(), FIRST_THIRD, 27);
        Self::from_bits(swap_outer_parts(thirds_swapped, FIRST_FILE_OF_EACH_THIRD, 9))
    }

    /// The set with each square [flipped](Square::flipped).
    pub const fn flipped(self) -> Self {
        Self::from_bits(self.bits().reverse_bits() >> (128 - 81))
    }
}

impl Move {
    /// The same move in the [mirrored](Position::mirrored) position.
    pub fn mirrored(self) -> Self {
        Self::new(self.from().mirrored(), self.to().mirrored(), self.is_promotion())
    }

    /// The same move in the [flipped](Position::flipped) position.
    pub fn flipped(self) -> Self {
        Self::new(self.from().flipped(), self.to().flipped(), self.is_promotion())
    }
}

impl Position {
    /// The position with left and right exchanged.
    pub fn mirrored(&self) -> Self {
        let mut image = self.cleared(self.side_to_move());
        for (square, piece) in self.placement() {
            image.put(piece, square.mirrored());
        }
        image
    }

    /// The position with the colours exchanged and the board turned round. It is as good for the
    /// side to move as this one.
    ///
    /// ```
    /// use taishi_core::Position;
    ///
    /// let position: Position = "4k4/9/9/9/9/9/P8/9/4K4 b - 1".parse()?;
    /// assert_eq!(position.flipped().to_string(), "4k4/9/8p/9/9/9/9/9/4K4 w - 1");
    /// assert_eq!(position.mirrored().to_string(), "4k4/9/9/9/9/9/8P/9/4K4 b - 1");
    /// # Ok::<(), taishi_core::SfenError>(())
    /// ```
    pub fn flipped(&self) -> Self {
        let mut image = self.cleared(!self.side_to_move());
        for (square, Piece { color, kind }) in self.placement() {
            image.put(Piece { color: !color, kind }, square.flipped());
        }
        image
    }
}
