//! A hand-written evaluation, with just enough judgement to play the games that the first network learns from.
//!
//! A *royal* is a king or a prince, which is a promoted elephant.

use taishi_core::{Color, Position, Role, attacks};

use super::geometry::{MIDDLE, files_from_middle, ranks_advanced};
use crate::ordering::static_exchange;

/// The bonus for the side to move.
const TEMPO: i32 = 12;

/// No two squares are more king's steps apart than this.
const MAX_DISTANCE: i32 = 8;

pub(super) fn evaluate(position: &Position) -> i32 {
    let us = position.side_to_move();
    evaluate_side(position, us) - evaluate_side(position, !us) + TEMPO
}

/// One side's material, and a bonus for how well each of its pieces stands.
fn evaluate_side(position: &Position, us: Color) -> i32 {
    let Some(our_royal) = position.pieces(us, Role::Royal).first() else { return 0 };
    let Some(their_royal) = position.pieces(!us, Role::Royal).first() else { return 0 };
    let our_pieces = position.by_color(us);
    let occupied = position.occupied();
    let mut score = 0;
    for role in Role::ALL {
        for square in position.pieces(us, role) {
            let mobility = || (attacks::of(us, role, square, occupied) - our_pieces).len() as i32;
            let nearness = |royal| MAX_DISTANCE - square.distance(royal) as i32;
            let centrality = MIDDLE - files_from_middle(square);
            let placement = match role {
                Role::Pawn => ranks_advanced(us, square).pow(2),
                Role::Lance | Role::Knight => 3 * mobility(),
                Role::Bishop | Role::Rook => 5 * mobility(),
                Role::Horse | Role::Dragon => 3 * mobility() + 4 * nearness(their_royal),
                Role::Silver | Role::Gold | Role::Elephant => {
                    3 * centrality + 4 * nearness(our_royal) + 9 * nearness(their_royal)
                }
                Role::Royal => 0,
            };
            score += static_exchange::value(role) + placement;
        }
    }
    score
}
