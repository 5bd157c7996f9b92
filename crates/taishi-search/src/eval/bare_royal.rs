//! Hunting a bare royal. Self-play is adjudicated long before, so the network has little to say.

use taishi_core::{Color, Position, Role};

use crate::exchange;

/// Above any score of a game that is still a fight, so that the winner is glad to get here.
const WON: i32 = 4_000;
/// A rook, or two golds, can force mate.
const ENOUGH_TO_MATE: i32 = exchange::value(Role::Rook);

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

/// Rewards driving the royal to a corner, and closing in on it.
fn hunt(position: &Position, hunter: Color) -> Option<i32> {
    let prey = position.lone_royal(!hunter)?;
    let (mut material, mut distance) = (-exchange::value(Role::Royal), 0);
    for square in position.by_color(hunter) {
        let role = position.kind_at(square)?.role();
        material += exchange::value(role);
        let steps =
            (square.file().abs_diff(prey.file()) + square.rank().abs_diff(prey.rank())) as i32;
        distance += match role {
            Role::Royal => 14 * steps,
            Role::Gold | Role::Silver | Role::Elephant | Role::Horse => 8 * steps,
            _ => 0,
        };
    }
    let off_centre = (prey.file().abs_diff(4) + prey.rank().abs_diff(4)) as i32;
    (material >= ENOUGH_TO_MATE).then_some(WON + material + 30 * off_centre - distance)
}
