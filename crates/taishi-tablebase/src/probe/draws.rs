//! Choosing among moves that all draw.

use std::collections::HashMap;

use taishi_core::{Game, Move, Position, Rules};

use crate::{Prober, Value};

/// The longest run of checks that is searched for a way out. In a drawn position the tables
/// guarantee a way out, and no known position needs a tenth as many checks.
const MAX_CHECKS: u32 = 100;

impl Prober {
    /// Selects the drawing `moves` that cannot lead into perpetual check, and that give the
    /// opponent the most chances to go wrong. These chances are counted only while `has_time`
    /// returns true.
    pub fn trickiest_draws(
        &mut self,
        game: &Game,
        moves: &[Move],
        has_time: impl FnMut() -> bool,
    ) -> Vec<Move> {
        let mut moves = self.best_without_history(game, moves);
        let has_been_checking = game.checks_suffered(!game.position().side_to_move()) > 0;
        if game.rules().perpetual_check_loses() && has_been_checking {
            moves = self.soonest_to_stop_checking(game, moves);
        }
        self.trickiest(game, moves, has_time)
    }

    /// The moves with the best value in the tables themselves, ignoring the history. A move may
    /// draw only because of the move limit or a repetition. The tables' value then still matters,
    /// because a later mistake could decide the game.
    fn best_without_history(&mut self, game: &Game, moves: &[Move]) -> Vec<Move> {
        let with_value = |&mv: &Move| (mv, self.probe_move(game.position(), mv, game.rules()));
        let valued: Vec<_> = moves.iter().map(with_value).collect();
        let best = valued.iter().filter_map(|&(_, value)| value).max();
        valued.into_iter().filter(|&(_, value)| value == best).map(|(mv, _)| mv).collect()
    }

    /// The moves that end the run of checks soonest. Each further check then brings the last one
    /// nearer, so no position of the run can recur.
    fn soonest_to_stop_checking(&mut self, game: &Game, moves: Vec<Move>) -> Vec<Move> {
        let mut search = EscapeSearch { prober: self, rules: game.rules(), known: HashMap::new() };
        for checks in 0..MAX_CHECKS {
            let mut in_time = moves.clone();
            in_time.retain(|&mv| search.move_escapes(game.position(), mv, checks));
            if !in_time.is_empty() {
                return in_time;
            }
        }
        moves
    }

    /// The moves that are at least half as tricky as the trickiest, or all if the time runs out.
    fn trickiest(
        &mut self,
        game: &Game,
        moves: Vec<Move>,
        mut has_time: impl FnMut() -> bool,
    ) -> Vec<Move> {
        let mut rated = Vec::new();
        for &mv in &moves {
            if !has_time() {
                return moves;
            }
            rated.push((mv, self.trickiness(game, mv)));
        }
        let greatest = rated.iter().map(|&(_, trickiness)| trickiness).fold(0.0, f32::max);
        rated.retain(|&(_, trickiness)| trickiness >= greatest / 2.0);
        rated.into_iter().map(|(mv, _)| mv).collect()
    }

    /// The share of the replies to a move that lose. It is 0 if the move repeats a position, or if
    /// a capture holds the draw, since the opponent then has nothing to work out.
    fn trickiness(&mut self, game: &Game, mv: Move) -> f32 {
        let after = game.position().after_unchecked(mv);
        if game.occurrences(after.hash()).is_some() {
            return 0.0;
        }
        let replies = after.legal_moves(game.rules());
        let mut losing_replies = 0_u8;
        for &reply in &replies {
            let is_capture = after.kind_at(reply.to()).is_some();
            if self.probe_move(&after, reply, game.rules()).is_some_and(Value::is_loss) {
                losing_replies += 1;
            } else if is_capture {
                return 0.0;
            }
        }
        f32::from(losing_replies) / replies.len().max(1) as f32
    }
}

/// The search for a way to stop checking that keeps the draw. A capture, a promotion or a pawn move
/// ends the run too, as no position from before it can recur.
struct EscapeSearch<'a> {
    prober: &'a mut Prober,
    rules: Rules,
    /// The cached results of `can_escape`, by the position's hash and the number of checks allowed.
    known: HashMap<(u64, u32), bool>,
}

impl EscapeSearch<'_> {
    /// Whether a drawing move ends the run, or leads to its end within `checks` more checks against
    /// every drawing reply.
    fn move_escapes(&mut self, position: &Position, mv: Move, checks: u32) -> bool {
        let after = position.after_unchecked(mv);
        if !after.in_check() || position.is_irreversible(mv) {
            return true;
        }
        if checks == 0 {
            return false;
        }
        self.drawing_moves(&after).into_iter().all(|reply| {
            after.is_irreversible(reply)
                || self.can_escape(&after.after_unchecked(reply), checks - 1)
        })
    }

    /// Whether the checking side, which is to move, has a move that escapes.
    fn can_escape(&mut self, position: &Position, checks: u32) -> bool {
        let key = (position.hash(), checks);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let moves = self.drawing_moves(position);
        let can_escape = moves.into_iter().any(|mv| self.move_escapes(position, mv, checks));
        self.known.insert(key, can_escape);
        can_escape
    }

    fn drawing_moves(&mut self, position: &Position) -> Vec<Move> {
        let moves = position.legal_moves(self.rules).into_iter();
        moves
            .filter(|&mv| self.prober.probe_move(position, mv, self.rules) == Some(Value::DRAW))
            .collect()
    }
}
