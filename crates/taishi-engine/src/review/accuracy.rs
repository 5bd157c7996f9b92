//! A player's accuracy over a game, by Lichess's published method.

use taishi_core::Color;

use super::Judgement;

const VOLATILITY_PLIES: usize = 8;

/// Returns one side's accuracy, out of 100, or `None` if that side made no move.
///
/// The accuracy is the average of two means of the moves' accuracies. The first mean is weighted by volatility, so
/// that the easy moves of a long won endgame do not inflate both players' figures. The second is the harmonic mean,
/// which a single blunder lowers strongly.
pub(super) fn of_side(side: Color, moves: &[Judgement]) -> Option<f64> {
    let mut count = 0.0;
    let mut weights = 0.0;
    let mut weighted_sum = 0.0;
    let mut reciprocal_sum = 0.0;
    for (index, judgement) in
        moves.iter().enumerate().filter(|(_, judgement)| judgement.side == side)
    {
        let accuracy = of_move(judgement);
        let weight = volatility(&moves[index.saturating_sub(VOLATILITY_PLIES - 1)..=index]);
        count += 1.0;
        weights += weight;
        weighted_sum += weight * accuracy;
        reciprocal_sum += 1.0 / accuracy.max(1.0);
    }
    (count > 0.0).then(|| f64::midpoint(weighted_sum / weights, count / reciprocal_sum))
}

/// One move's accuracy, on Lichess's exponential curve. It is 100 for a move that loses nothing, and falls towards
/// 0.
fn of_move(judgement: &Judgement) -> f64 {
    (103.1668 * (-0.04354 * judgement.severity).exp() - 3.1668).clamp(0.0, 100.0)
}

/// The standard deviation of the winning chances over a window of moves, clamped to Lichess's bounds.
fn volatility(window: &[Judgement]) -> f64 {
    let chances = || window.iter().map(|judgement| judgement.chance);
    let count = window.len() as f64;
    let mean = chances().sum::<f64>() / count;
    let variance = chances().map(|chance| (chance - mean).powi(2)).sum::<f64>() / count;
    variance.sqrt().clamp(0.5, 12.0)
}
