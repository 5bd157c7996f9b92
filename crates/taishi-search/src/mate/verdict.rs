//! The rules as a proof sees them: which moves may be played, and whether a move has decided the question.

use taishi_core::{Circumstances, Color, Move, MoveList, Outcome};

use super::prover::Prover;
use super::situation::Situation;

/// How things stand for the attacker just after a move, with no search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// The attacker has won the game.
    Won,
    /// The game has ended otherwise, or the move was one that the attacker may not play.
    Failed,
    /// The result depends on the moves to come.
    Open,
}

impl Prover<'_> {
    /// The game's present position, for an `attacker` who is to win from it.
    pub(super) fn root(&self, attacker: Color) -> Situation {
        let mut root = Situation::of_game(self.game, attacker);
        root.is_restricted =
            self.limits.moves.iter().any(|&mv| root.position.is_legal(mv, self.rules));
        root
    }

    /// The legal moves, or at a restricted root those of them that the limits name.
    pub(super) fn allowed_moves(&self, situation: &Situation) -> MoveList {
        let mut moves = situation.position.legal_moves(self.rules);
        if situation.is_restricted {
            moves.retain(|mv| self.limits.moves.contains(mv));
        }
        moves
    }

    /// Whether the attacker may play `mv`, and the move does not fail at once. The move need not be
    /// legal, since it may come from the transposition table.
    pub(super) fn is_viable_attack(&self, situation: &Situation, mv: Move) -> bool {
        situation.position.is_legal(mv, self.rules)
            && (!situation.is_restricted || self.limits.moves.contains(&mv))
            && self.verdict_after_attack(&self.play(situation, mv)) != Verdict::Failed
    }

    /// The situation after a legal move. The history is kept only under rules by which perpetual
    /// check loses.
    pub(super) fn play(&self, situation: &Situation, mv: Move) -> Situation {
        if self.rules.perpetual_check_loses() {
            situation.after(mv, self.attacker)
        } else {
            Situation::new(situation.position.after_unchecked(mv))
        }
    }

    /// The verdict after a move of the attacker's.
    pub(super) fn verdict_after_attack(&self, after: &Situation) -> Verdict {
        let position = &after.position;
        if self.limits.checks_only && !position.is_last_royal_taken() && !position.in_check() {
            return Verdict::Failed;
        }
        let Some(circumstances) = self.circumstances(after) else { return Verdict::Failed };
        self.verdict_of(position.outcome(self.rules, circumstances))
    }

    /// The verdict after a move of the defender's. This does not test whether the attacker has a
    /// legal move, since an attacker without a move will find no winning move anyway.
    pub(super) fn verdict_after_defence(&self, after: &Situation) -> Verdict {
        let Some(circumstances) = self.circumstances(after) else { return Verdict::Failed };
        self.verdict_of(after.position.outcome_if_it_can_move(self.rules, circumstances))
    }

    fn verdict_of(&self, outcome: Option<Outcome>) -> Verdict {
        match outcome {
            None => Verdict::Open,
            Some(outcome) if outcome.winner == Some(self.attacker) => Verdict::Won,
            Some(_) => Verdict::Failed,
        }
    }

    /// What the rules need to know of the history after a move. Returns `None` if the move ends the
    /// game by a repetition outside a series of the defender's checks, which cannot be a win for
    /// the attacker.
    fn circumstances(&self, after: &Situation) -> Option<Circumstances> {
        let cycle = after.final_cycle(self.game, self.attacker);
        if cycle.is_none() && self.repetitions.is_fatal(&after.position) {
            return None;
        }
        // The horizon keeps every proof within the move limit.
        Some(Circumstances { follows_a_move: true, cycle, is_at_move_limit: false })
    }
}
