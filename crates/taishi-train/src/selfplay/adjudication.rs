//! Ending the self-play games whose result is no longer in doubt.

use taishi_core::{Color, Move, Position};

/// A side wins once both sides' searches have given it this lead for `WIN_PLIES` in a row.
const WIN_SCORE: i32 = 1_300;
/// The lead that wins a game in a *contested* run, which spends its time on close positions. The loss function
/// is nearly flat beyond it, so a network learns little there.
const CONTESTED_WIN_SCORE: i32 = 500;
const WIN_PLIES: u32 = 6;
/// One game in this many is never adjudicated as won, so that the network sees how wins are finished.
const PLAYED_OUT_ONE_IN: u32 = 5;

/// From `DRAW_FROM_PLY` on, a game is drawn once the score has stayed within this for `DRAW_PLIES`.
const DRAW_SCORE: i32 = 20;
const DRAW_PLIES: u32 = 24;
const DRAW_FROM_PLY: u32 = 140;

/// A game is also drawn after this many plies with no capture, promotion or pawn move, and with no score as
/// large as `IDLE_SCORE`.
const IDLE_PLIES: u32 = 50;
const IDLE_SCORE: i32 = WIN_SCORE / 2;

#[derive(Clone, Copy)]
pub(super) enum Verdict {
    Won(Color),
    Drawn,
}

impl Verdict {
    pub(super) const fn winner(self) -> Option<Color> {
        match self {
            Self::Won(winner) => Some(winner),
            Self::Drawn => None,
        }
    }
}

/// Decides when one game can be ended early, from the scores of its searched moves. Each streak counts the plies
/// in a row for which the condition for a win or a draw has held.
pub(super) struct Adjudicator {
    /// The lead that wins, or `None` if the game is played out.
    win_score: Option<i32>,
    /// For each colour, the plies in a row for which it has had a winning lead.
    winning_streaks: [u32; 2],
    level_streak: u32,
    idle_streak: u32,
}

impl Adjudicator {
    pub(super) fn new(contested: bool, rng: &mut fastrand::Rng) -> Self {
        let is_played_out = rng.u32(..PLAYED_OUT_ONE_IN) == 0;
        let win_score = if is_played_out {
            None
        } else if contested {
            Some(CONTESTED_WIN_SCORE)
        } else {
            Some(WIN_SCORE)
        };
        Self { win_score, winning_streaks: [0; 2], level_streak: 0, idle_streak: 0 }
    }

    /// Records the move that was chosen in a position, with the mover's score, and says whether that ends the
    /// game.
    pub(super) fn record(&mut self, position: &Position, mv: Move, score: i32) -> Option<Verdict> {
        let mover = position.side_to_move();
        if let Some(win_score) = self.win_score {
            extend_or_reset(&mut self.winning_streaks[mover.index()], score >= win_score);
            extend_or_reset(&mut self.winning_streaks[(!mover).index()], -score >= win_score);
        }
        let is_level = score.abs() <= DRAW_SCORE && position.ply() >= DRAW_FROM_PLY;
        extend_or_reset(&mut self.level_streak, is_level);
        let is_idle = !position.is_irreversible(mv) && score.abs() < IDLE_SCORE;
        extend_or_reset(&mut self.idle_streak, is_idle);

        for side in Color::ALL {
            if self.winning_streaks[side.index()] >= WIN_PLIES {
                return Some(Verdict::Won(side));
            }
        }
        let is_drawn = self.level_streak >= DRAW_PLIES || self.idle_streak >= IDLE_PLIES;
        is_drawn.then_some(Verdict::Drawn)
    }
}

const fn extend_or_reset(streak: &mut u32, holds: bool) {
    *streak = if holds { *streak + 1 } else { 0 };
}
