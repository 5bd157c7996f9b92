//! What a game teaches once it has reached a solved ending.

use taishi_core::{Move, Position, Rules};
use taishi_tablebase::{Prober, Value};

/// More of one ending's positions would be too much alike.
const PLIES: usize = 16;

/// A sure win is worth less the longer it takes, so that the network has a slope to climb.
fn score(value: Value) -> i16 {
    let size = 1_300 - 4 * value.plies().unwrap_or(u32::MAX).min(150) as i16;
    size * value.cmp(&Value::DRAW) as i16
}

/// A few more moves with exact scores, each drawn from those that keep the result.
pub(crate) fn lesson(
    prober: &mut Prober,
    mut position: Position,
    rules: Rules,
    rng: &mut fastrand::Rng,
) -> Vec<(Move, Option<i16>)> {
    let mut is_a_fight = true;
    let step = || {
        let value = prober.probe(&position, rules).filter(|_| is_a_fight)?;
        // The network does not judge the mop-up of a bare king, so one score of that is enough.
        is_a_fight = !position.is_bare(position.side_to_move())
            && !position.is_bare(!position.side_to_move());
        let mut moves = position.legal_moves(rules);
        rng.shuffle(&mut moves);
        let result = |value: Value| value.cmp(&Value::DRAW);
        let mv = moves.into_iter().find(|&mv| {
            prober.probe_move(&position, mv, rules).map(result) == Some(result(value))
        })?;
        position.play_unchecked(mv);
        Some((mv, Some(score(value))))
    };
    std::iter::from_fn(step).take(PLIES).collect()
}
