//! Mop-up evaluation, against a bare royal. Self-play is adjudicated long before, so the network has little to say.
//!
//! The built-in tables do it with one spare piece. With more, it is enough to close in, until the
//! search sees a mate or a won table.

use taishi_core::{Color, Position, Role, Square};

use crate::ordering::static_exchange;

/// Above any score of a game that is still a fight, so that the winner is glad to get here.
const WON: i32 = 4_000;

#[inline(always)]
pub(crate) fn is_mop_up(position: &Position) -> bool {
    !(position.by_color(Color::Black).has_several() & position.by_color(Color::White).has_several())
}

#[inline(always)]
pub(super) fn evaluate(position: &Position) -> Option<i32> {
    let us = position.side_to_move();
    match (position.by_color(us).has_several(), position.by_color(!us).has_several()) {
        (true, true) => None,
        (true, false) => hunt(position, us),
        (false, true) => hunt(position, !us).map(|score| -score),
        (false, false) => Some(0),
    }
}

/// Generals are weak backwards, so the bare king is driven to a far corner.
fn hunt(position: &Position, hunter: Color) -> Option<i32> {
    let bare_king = position.lone_royal(!hunter)?;
    let advance = |square: Square| match hunter {
        Color::Black => square.rank().opposite().index() as i32,
        Color::White => square.rank().index() as i32,
    };
    let mut score = WON - static_exchange::value(Role::Royal);
    for square in position.by_color(hunter) {
        let role = position.kind_at(square)?.role();
        let steps = (square.file().index().abs_diff(bare_king.file().index())
            + square.rank().index().abs_diff(bare_king.rank().index())) as i32;
        score += static_exchange::value(role);
        score += match role {
            Role::Royal => -14 * steps,
            Role::Gold | Role::Silver | Role::Elephant | Role::Horse => -8 * steps,
            Role::Pawn | Role::Knight | Role::Lance => 10 * advance(square),
            _ => 0,
        };
    }
    let (to_the_side, to_an_end) =
        (bare_king.file().index().abs_diff(4), bare_king.rank().index().abs_diff(4));
    Some(score + (20 * to_the_side + 10 * to_an_end) as i32 + 15 * advance(bare_king))
}
