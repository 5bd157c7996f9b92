//! What a score is worth: the chances of a win, a draw and a loss.

use taishi_core::Position;

use crate::{Score, Wdl};

/// The chance of a win is logistic((score - midpoint) / spread), and a loss is the other side's win.
#[derive(Clone, Copy)]
struct Curve {
    midpoint: f64,
    spread: f64,
}

/// By the pieces on the board, from `scripts/chances.py`. Between these counts the numbers are blended.
const BY_PIECES: [(u32, Curve); 4] = [
    (5, Curve { midpoint: 146.0, spread: 40.0 }),
    (10, Curve { midpoint: 82.0, spread: 24.0 }),
    (24, Curve { midpoint: 82.0, spread: 64.0 }),
    (42, Curve { midpoint: 62.0, spread: 62.0 }),
];

/// Fitted on shallow games of a small network. Weak players, like people, often let a lead slip.
const FALLIBLE: Curve = Curve { midpoint: 230.0, spread: 110.0 };

impl Curve {
    fn with_pieces(pieces: u32) -> Self {
        let next =
            BY_PIECES.partition_point(|&(count, _)| count < pieces).clamp(1, BY_PIECES.len() - 1);
        let ((fewer, low), (more, high)) = (BY_PIECES[next - 1], BY_PIECES[next]);
        let part = f64::from(pieces.clamp(fewer, more) - fewer) / f64::from(more - fewer);
        Self {
            midpoint: low.midpoint + part * (high.midpoint - low.midpoint),
            spread: low.spread + part * (high.spread - low.spread),
        }
    }

    fn wdl(self, score: Score) -> Wdl {
        let chance = |lead: f64| {
            (1000.0 / (1.0 + ((self.midpoint - lead) / self.spread).exp())).round() as u32
        };
        let win = chance(score.value().into());
        let loss = chance(-f64::from(score.value())).min(1000 - win);
        Wdl { win, draw: 1000 - win - loss, loss }
    }
}

impl Score {
    /// The chances between players who often err, whatever the position. It suits people's games.
    pub fn wdl(self) -> Wdl {
        FALLIBLE.wdl(self)
    }

    /// How the engine's own games end from this score, with as many pieces left as a position has.
    pub fn wdl_in(self, position: &Position) -> Wdl {
        self.wdl_with(position.occupied().len())
    }

    pub(crate) fn wdl_with(self, pieces: u32) -> Wdl {
        Curve::with_pieces(pieces).wdl(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_are_symmetric_and_rise_with_the_score_at_any_material() {
        for pieces in 0..=42 {
            let all: Vec<_> =
                (-1_000..=1_000).map(|score| Score::Cp(score).wdl_with(pieces)).collect();
            assert!(all.iter().zip(all.iter().rev()).all(|(ours, theirs)| ours.win == theirs.loss));
            assert!(all.is_sorted_by_key(|wdl| wdl.win));
            assert_eq!(Score::Mate(99).wdl_with(pieces).win, 1000);
        }
    }

    #[test]
    fn the_curve_passes_through_its_fitted_points() {
        for (pieces, Curve { midpoint, .. }) in BY_PIECES {
            assert_eq!(Score::Cp(midpoint as i32).wdl_with(pieces).win, 500);
        }
        assert!(Score::Cp(0).wdl_with(4).draw > 2 * Score::Cp(0).wdl_with(42).draw);
    }
}
