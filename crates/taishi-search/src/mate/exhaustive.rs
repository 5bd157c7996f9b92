//! Exhaustive search: whether the attacker can force a win within a given number of plies.
//!
//! This is a depth-first AND/OR search with no scores. The attacker needs one move that wins
//! (`winning_move`), and a move wins if the defender has no move that holds out (`holding_move`).

use taishi_core::{Move, MoveList};
use taishi_tablebase::Value;

use super::facts::Win;
use super::limits::Interrupted;
use super::prover::Prover;
use super::situation::Situation;
use super::verdict::Verdict;
use crate::ordering::static_exchange::gives_direct_check;

impl Prover<'_> {
    /// An OR node: a move by which the attacker forces a win within `plies`, if there is one.
    pub(super) fn winning_move(
        &mut self,
        situation: &Situation,
        plies: u32,
    ) -> Result<Option<Move>, Interrupted> {
        debug_assert_eq!(situation.position.side_to_move(), self.attacker);
        if let Some(win) = self.finders_win(situation, plies) {
            return Ok(Some(win.mv));
        }
        self.facts.prepare_for(plies);
        let mut fact = self.facts.get(situation.key_within(plies));
        // An empty fact rules out a win within 0 plies, so this test also ends the recursion.
        if fact.rules_out_win_within(plies) {
            return Ok(None);
        }
        if let Some(mv) = fact.winning_move_within(plies) {
            return Ok(Some(mv));
        }

        let mut winning_move = None;
        for mv in self.ordered_moves(situation, plies) {
            if self.move_wins(situation, mv, plies)? {
                self.killers.set(plies, mv);
                winning_move = Some(mv);
                break;
            }
        }
        fact.record(plies, winning_move);
        self.facts.store(fact);
        Ok(winning_move)
    }

    /// Whether an attacking move forces a win within `plies`, itself included.
    pub(super) fn move_wins(
        &mut self,
        situation: &Situation,
        mv: Move,
        plies: u32,
    ) -> Result<bool, Interrupted> {
        self.count_node()?;
        let after = self.play(situation, mv);
        match self.verdict_after_attack(&after) {
            Verdict::Won => return Ok(true),
            Verdict::Failed => return Ok(false),
            Verdict::Open if plies <= 1 => return Ok(false),
            Verdict::Open => {}
        }
        if let Some(defenders_value) = self.table_value(&after) {
            let attackers_value = defenders_value.before();
            if attackers_value < Value::win(plies as u16) {
                return Ok(false);
            }
            if self.can_rely_on_table_win(&after, defenders_value) {
                return Ok(true);
            }
        }
        Ok(self.holding_move(&after, plies - 1)?.is_none())
    }

    /// An AND node: a move by which the defender avoids losing within `plies`, if there is one.
    pub(super) fn holding_move(
        &mut self,
        situation: &Situation,
        plies: u32,
    ) -> Result<Option<Move>, Interrupted> {
        debug_assert_ne!(situation.position.side_to_move(), self.attacker);
        debug_assert!(plies > 0);
        for mv in self.ordered_moves(situation, plies) {
            let after = self.play(situation, mv);
            let holds = match self.verdict_after_defence(&after) {
                Verdict::Won => false,
                Verdict::Failed => true,
                Verdict::Open => self.winning_move(&after, plies - 1)?.is_none(),
            };
            if holds {
                self.killers.set(plies, mv);
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// Finds a win within `plies`. If the finder has stored such a win, that win is returned.
    /// Otherwise iterative deepening finds the shortest.
    pub(super) fn find_win(
        &mut self,
        situation: &Situation,
        plies: u32,
    ) -> Result<Option<Win>, Interrupted> {
        if let Some(win) = self.finders_win(situation, plies) {
            return Ok(Some(win));
        }
        let least_plies = self.known_win_plies(situation, plies).unwrap_or(1);
        // A win has an odd length, unless the bare-king rule lets it come on the loser's move.
        let stride = if self.rules.bare_king_loses() { 1 } else { 2 };
        for length in (least_plies..=plies).step_by(stride) {
            if let Some(mv) = self.winning_move(situation, length)? {
                return Ok(Some(Win { mv, plies: length }));
            }
        }
        Ok(None)
    }

    /// The allowed moves of either side: the killer first, then captures, then checks.
    fn ordered_moves(&self, situation: &Situation, plies: u32) -> MoveList {
        let position = &situation.position;
        let mut moves = self.allowed_moves(situation);
        let is_capture = |mv: Move| position.kind_at(mv.to()).is_some();
        let is_check = |mv| gives_direct_check(position, mv);
        // At the last ply, trying a move costs no more than sorting it.
        if plies > 1 {
            moves.sort_by_cached_key(|&mv| (!is_capture(mv), !is_check(mv)));
        }
        let killer = self.killers.get(plies);
        if let Some(index) = moves.iter().position(|&mv| Some(mv) == killer) {
            moves[..=index].rotate_right(1);
        }
        // The tablebases can be trusted again once the defender stops checking, and they end the
        // search quickly. So the defender's checks are tried last.
        if position.side_to_move() != self.attacker && self.is_beyond_the_tables(situation) {
            moves.sort_by_key(|&mv| is_check(mv));
        }
        moves
    }
}
