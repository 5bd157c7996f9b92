//! Just enough judgement to play the games that the first network learns from.

use taishi_core::{Color, Position, Role, attacks};

use crate::ordering::static_exchange;

const TEMPO: i32 = 12;

pub(super) fn evaluate(position: &Position) -> i32 {
    let us = position.side_to_move();
    side(position, us) - side(position, !us) + TEMPO
}

fn side(position: &Position, us: Color) -> i32 {
    let royal = |color| position.pieces(color, Role::Royal).first();
    let (Some(ours), Some(theirs)) = (royal(us), royal(!us)) else { return 0 };
    let (army, occupied) = (position.by_color(us), position.occupied());
    let mut score = 0;
    for role in Role::ALL {
        for square in position.pieces(us, role) {
            let advance = if us == Color::Black {
                square.rank().opposite().index()
            } else {
                square.rank().index()
            } as i32;
            let mobility = || (attacks::of(us, role, square, occupied) - army).len() as i32;
            let nearness = |royal| 8 - square.distance(royal) as i32;
            let centrality = 4 - square.file().index().abs_diff(4) as i32;
            score += static_exchange::value(role)
                + match role {
                    Role::Pawn => advance * advance,
                    Role::Lance | Role::Knight => 3 * mobility(),
                    Role::Bishop | Role::Rook => 5 * mobility(),
                    Role::Horse | Role::Dragon => 3 * mobility() + 4 * nearness(theirs),
                    Role::Silver | Role::Gold | Role::Elephant => {
                        3 * centrality + 4 * nearness(ours) + 9 * nearness(theirs)
                    }
                    Role::Royal => 0,
                };
        }
    }
    score
}
