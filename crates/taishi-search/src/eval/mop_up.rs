//! Mop-up evaluation, for when one side has only a royal (a king or a prince) left. Self-play games are
//! adjudicated long before that point, so the network has learned little about such positions.
//!
//! The built-in tablebases give the mate when the winner has one piece beside its royal. With more pieces, the
//! winner only has to approach the bare king, until the search sees a mate or a won tablebase position.

use taishi_core::{Color, Position, Role};

use super::geometry::{files_from_middle, manhattan_distance, ranks_advanced, ranks_from_middle};
use crate::ordering::static_exchange;

/// The winner's base score. It is above any evaluation of an undecided game, so that the winning side aims for a
/// mop-up position.
const WON: i32 = 4_000;

/// Whether either side has no more than one piece. Using `&` in place of `&&` avoids a branch.
#[inline(always)]
pub(crate) fn is_mop_up(position: &Position) -> bool {
    !(position.by_color(Color::Black).has_several() & position.by_color(Color::White).has_several())
}

/// The score for the side to move, or `None` if the mop-up evaluation does not apply.
#[inline(always)]
pub(super) fn evaluate(position: &Position) -> Option<i32> {
    let us = position.side_to_move();
    let we_have_pieces = position.by_color(us).has_several();
    let they_have_pieces = position.by_color(!us).has_several();
    if we_have_pieces && they_have_pieces {
        None
    } else if we_have_pieces {
        hunters_score(position, us)
    } else if they_have_pieces {
        hunters_score(position, !us).map(|score| -score)
    } else {
        Some(0)
    }
}

/// The score for the side that hunts the bare king, or `None` if the other side's one piece is not a royal.
fn hunters_score(position: &Position, hunter: Color) -> Option<i32> {
    let bare_king = position.lone_royal(!hunter)?;
    // The loop counts the hunter's royal as material, so the bare king's value is taken off.
    let mut score = WON - static_exchange::value(Role::Royal);
    for square in position.by_color(hunter) {
        let role = position.kind_at(square)?.role();
        let distance = manhattan_distance(square, bare_king);
        score += static_exchange::value(role);
        // Pieces that mate at close range come near, and those that must first promote go forward.
        score += match role {
            Role::Royal => -14 * distance,
            Role::Gold | Role::Silver | Role::Elephant | Role::Horse => -8 * distance,
            Role::Pawn | Role::Knight | Role::Lance => 10 * ranks_advanced(hunter, square),
            _ => 0,
        };
    }
    // Generals (golds, silvers and the elephant) have few backward moves, so the bare king is driven to a corner
    // that is far from the hunter's camp.
    let cornering = 20 * files_from_middle(bare_king)
        + 10 * ranks_from_middle(bare_king)
        + 15 * ranks_advanced(hunter, bare_king);
    Some(score + cornering)
}
