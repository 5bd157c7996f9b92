//! The last moves of a game that has reached a solved ending, with scores from the tablebases.

use taishi_core::{Color, Move, Position, Rules};
use taishi_tablebase::{Prober, Value};

use super::player::ScoredMove;

/// At most this many plies of one ending are kept, since further positions would be too much alike.
const MAX_PLIES: usize = 16;

/// A win scores `WIN_SCORE − COST_OF_A_PLY × plies`, so that the network learns to prefer the
/// positions that are nearer to the end.
const WIN_SCORE: i16 = 1_300;
const COST_OF_A_PLY: i16 = 4;
/// A longer win, or one by perpetual check, counts as this many plies.
const LONGEST_WIN: u32 = 150;

fn score(value: Value) -> i16 {
    let plies = value.plies().unwrap_or(LONGEST_WIN).min(LONGEST_WIN);
    let win_score = WIN_SCORE - COST_OF_A_PLY * plies as i16;
    if value.is_win() {
        win_score
    } else if value.is_loss() {
        -win_score
    } else {
        0
    }
}

/// A few more moves with exact scores, each drawn at random from those that keep the result.
pub(super) fn exact_moves(
    prober: &mut Prober,
    mut position: Position,
    rules: Rules,
    rng: &mut fastrand::Rng,
) -> Vec<ScoredMove> {
    let mut moves = Vec::new();
    while moves.len() < MAX_PLIES
        && let Some(value) = prober.probe(&position, rules)
        && let Some(mv) = move_that_keeps(value, prober, &position, rules, rng)
    {
        moves.push((mv, Some(score(value))));
        // The network is not used once a side has a bare king, so one such position is enough.
        if Color::ALL.into_iter().any(|side| position.is_bare(side)) {
            break;
        }
        position.play_unchecked(mv);
    }
    moves
}

/// A random move with the same result as the position's `value`, however many plies it takes.
fn move_that_keeps(
    value: Value,
    prober: &mut Prober,
    position: &Position,
    rules: Rules,
    rng: &mut fastrand::Rng,
) -> Option<Move> {
    let mut moves = position.legal_moves(rules);
    rng.shuffle(&mut moves);
    moves.into_iter().find(|&mv| {
        prober.probe_move(position, mv, rules).is_some_and(|kept| kept.result() == value.result())
    })
}
