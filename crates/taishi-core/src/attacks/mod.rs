//! The squares that a piece attacks. A slide includes its first blocker, whoever owns it.
//!
//! ```
//! use taishi_core::{Bitboard, Color, Role, Square, attacks};
//!
//! let elephant = attacks::of(Color::Black, Role::Elephant, Square::S5e, Bitboard::EMPTY);
//! assert_eq!(elephant.len(), 7);
//! assert!(!elephant.contains(Square::S5f));
//! ```

pub(crate) mod geometry;
mod lanes;
pub(crate) mod map;
pub(crate) mod sliders;

use crate::attacks::geometry::{AHEAD, BETWEEN, STEPS};
use crate::attacks::sliders::whole_ranks_reached;
pub use crate::attacks::sliders::{bishop, rook};
use crate::{Bitboard, Color, Role, Square};

/// The squares that a piece of any role attacks from `from`.
#[inline(always)]
pub fn of(color: Color, role: Role, from: Square, occupied: Bitboard) -> Bitboard {
    let slides = match role {
        Role::Lance => lance(color, from, occupied),
        Role::Bishop | Role::Horse => bishop(from, occupied),
        Role::Rook | Role::Dragon => rook(from, occupied),
        _ => Bitboard::EMPTY,
    };
    slides | steps(color, role, from)
}

/// The squares that a lance on `from` attacks.
#[inline(always)]
pub fn lance(color: Color, from: Square, occupied: Bitboard) -> Bitboard {
    whole_ranks_reached(from, occupied) & AHEAD[color.index()][from.index()]
}

/// A piece's attacks that nothing can block: its single steps, or a knight's jumps.
#[inline(always)]
pub fn steps(color: Color, role: Role, from: Square) -> Bitboard {
    STEPS[color.index()][role.index()][from.index()]
}

/// The squares strictly between two squares, or none if they share no line.
#[inline(always)]
pub fn between(one: Square, other: Square) -> Bitboard {
    BETWEEN[one.index()][other.index()]
}
