//! When a position ends the game. The game, the search and the mate prover all ask here.

use crate::{Color, MoveGenerator, Outcome, Position, Reason, Rules};

/// What the rules need to know beyond the board. The default is a position that has been set up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Circumstances {
    /// Whether a move led here, which a bare king is owed before it loses.
    pub follows_a_move: bool,
    /// The moves since the position first occurred, if it has now occurred often enough.
    pub cycle: Option<Cycle>,
    /// Whether the game has reached its limit of plies.
    pub is_at_move_limit: bool,
}

/// The moves between two occurrences of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cycle {
    /// Whether the side to move was in check at each of its turns, and whether the other was.
    always_checked: [bool; 2],
}

impl Cycle {
    /// From its length, and for how many turns in a row the side to move and the other have been
    /// in check.
    #[inline(always)]
    pub const fn new(plies: usize, [ours, theirs]: [u32; 2]) -> Self {
        Self { always_checked: [2 * ours as usize >= plies, 2 * theirs as usize >= plies] }
    }
}

#[inline(always)]
const fn ended(winner: Option<Color>, reason: Reason) -> Outcome {
    Outcome { winner, reason }
}

impl Position {
    /// The result, if this position ends the game. [`Game::outcome`](crate::Game::outcome) works
    /// the circumstances out.
    #[inline(always)]
    pub fn outcome(&self, rules: Rules, circumstances: Circumstances) -> Option<Outcome> {
        self.outcome_if_it_can_move(rules, circumstances).or_else(|| self.no_legal_move(rules))
    }

    /// The same for a search, which learns that there is no legal move when its moves run out.
    #[inline(always)]
    pub fn outcome_if_it_can_move(
        &self,
        rules: Rules,
        circumstances: Circumstances,
    ) -> Option<Outcome> {
        let us = self.side_to_move();
        if self.is_last_royal_taken() {
            return Some(ended(Some(!us), Reason::RoyalCaptured));
        }
        if rules.bare_king_loses() && circumstances.follows_a_move && self.is_bare(!us) {
            if self.is_bare(us) {
                return Some(ended(None, Reason::BareKing));
            }
            if self.side_set_up_without_royal() != Some(us) {
                return Some(ended(Some(us), Reason::BareKing));
            }
        }
        if let Some(Cycle { always_checked: [ours, theirs] }) = circumstances.cycle {
            return Some(if ours != theirs && rules.perpetual_check_loses() {
                ended(Some(if ours { us } else { !us }), Reason::PerpetualCheck)
            } else {
                ended(None, Reason::Repetition)
            });
        }
        let at_the_limit = || self.no_legal_move(rules).unwrap_or(ended(None, Reason::MoveLimit));
        circumstances.is_at_move_limit.then(at_the_limit)
    }

    /// A side with no legal move loses, in check or not.
    fn no_legal_move(&self, rules: Rules) -> Option<Outcome> {
        (!MoveGenerator::new(self, rules).has_moves()).then(|| {
            let reason = if self.in_check() { Reason::Checkmate } else { Reason::Stalemate };
            ended(Some(!self.side_to_move()), reason)
        })
    }
}
