//! The rules that end a game. The game, the search and the mate prover all use this code.
//!
//! A *royal* is a king or a prince. A side is *bare* if it has nothing left but one royal.

use crate::{Color, MoveGenerator, Outcome, Position, Reason, Rules};

/// What the rules need to know beyond the board. The default describes a position that has been set up, with no
/// earlier moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Circumstances {
    /// Whether a move led here. A bare king has one more move before it loses, so a position that
    /// has only been set up does not end the game that way.
    pub follows_a_move: bool,
    /// The moves since the position first occurred, if this repetition ends the game. That is the fourth
    /// occurrence, or for the search any repetition within its own path.
    pub cycle: Option<Cycle>,
    /// Whether the game has reached its limit of plies.
    pub is_at_move_limit: bool,
}

/// The moves between two occurrences of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cycle {
    /// Whether the side to move was in check at each of its turns.
    we_were_always_checked: bool,
    /// Whether its opponent was in check at each of its turns.
    they_were_always_checked: bool,
}

impl Cycle {
    /// A cycle of the given length in plies. The array says for how many of its turns in a row the side to move
    /// has been in check, and then the same for its opponent.
    #[inline(always)]
    pub const fn new(plies: usize, [checks_on_us, checks_on_them]: [u32; 2]) -> Self {
        // Each side has had half of the cycle's turns.
        Self {
            we_were_always_checked: 2 * checks_on_us as usize >= plies,
            they_were_always_checked: 2 * checks_on_them as usize >= plies,
        }
    }

    /// The result of the repetition, with `us` to move. It is a draw if both sides checked throughout.
    #[inline(always)]
    fn outcome(self, us: Color, rules: Rules) -> Outcome {
        let only_one_side_checked = self.we_were_always_checked != self.they_were_always_checked;
        if only_one_side_checked && rules.perpetual_check_loses() {
            let checked_side = if self.we_were_always_checked { us } else { !us };
            win(checked_side, Reason::PerpetualCheck)
        } else {
            draw(Reason::Repetition)
        }
    }
}

#[inline(always)]
const fn win(winner: Color, reason: Reason) -> Outcome {
    Outcome { winner: Some(winner), reason }
}

#[inline(always)]
const fn draw(reason: Reason) -> Outcome {
    Outcome { winner: None, reason }
}

impl Position {
    /// The result, if this position ends the game. [`Game::outcome`](crate::Game::outcome) works
    /// the circumstances out.
    #[inline(always)]
    pub fn outcome(&self, rules: Rules, circumstances: Circumstances) -> Option<Outcome> {
        self.outcome_if_it_can_move(rules, circumstances)
            .or_else(|| self.loss_by_having_no_move(rules))
    }

    /// As [`outcome`](Self::outcome), but it does not look for a legal move, except at the move limit.
    /// It is for a search, which finds mate and stalemate by itself when its moves run out.
    #[inline(always)]
    pub fn outcome_if_it_can_move(
        &self,
        rules: Rules,
        circumstances: Circumstances,
    ) -> Option<Outcome> {
        let us = self.side_to_move();
        if self.is_last_royal_taken() {
            return Some(win(!us, Reason::RoyalCaptured));
        }
        // A bare side that has just moved has had its last chance to make the other side bare too.
        if rules.bare_king_loses() && circumstances.follows_a_move && self.is_bare(!us) {
            if self.is_bare(us) {
                return Some(draw(Reason::BareKing));
            }
            // In a mating problem the attacker may start with no royal. That side cannot win by this rule.
            if self.side_set_up_without_royal() != Some(us) {
                return Some(win(us, Reason::BareKing));
            }
        }
        if let Some(cycle) = circumstances.cycle {
            return Some(cycle.outcome(us, rules));
        }
        if circumstances.is_at_move_limit {
            // A mate on the very last ply still wins.
            return Some(self.loss_by_having_no_move(rules).unwrap_or(draw(Reason::MoveLimit)));
        }
        None
    }

    /// A side with no legal move loses, in check or not.
    fn loss_by_having_no_move(&self, rules: Rules) -> Option<Outcome> {
        if MoveGenerator::new(self, rules).has_moves() {
            return None;
        }
        let reason = if self.in_check() { Reason::Checkmate } else { Reason::Stalemate };
        Some(win(!self.side_to_move(), reason))
    }
}
