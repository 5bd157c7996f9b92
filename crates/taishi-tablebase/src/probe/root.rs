//! Playing from the tables in a game, which has a history and may have a move limit.

use std::cmp::Reverse;

use taishi_core::{Game, Move, Role};

use crate::probe::final_value;
use crate::{Prober, Repetitions, Value};

/// For so many plies ahead a repetition is judged by the game itself, and so may be a perpetual check.
const FORESIGHT: u32 = 6;
/// A draw can only be spoilt by a cycle of checks, which is seen in time with less.
const FORESIGHT_IN_A_DRAW: u32 = 2;
/// No line is spelt out further. Only one that rests on perpetual check could be longer.
const LONGEST_LINE: usize = 900;

impl Prober {
    /// Each legal move with its worth, best first, if the tables have them all. A win that the move
    /// limit or a repetition forestalls is a draw.
    pub fn rank_moves(&mut self, game: &Game) -> Option<Vec<(Move, Value)>> {
        self.tables.expect(game.rules());
        self.probe(game.position(), game.rules())?;
        let moves = self.moves_by_value(game.position(), game.rules())?.into_iter();
        let (mut game, mut fatal) = (game.clone(), Repetitions::of(game, self));
        let moves =
            moves.map(|(mv, _)| Some((mv, self.judge_move(&mut game, mv, &mut fatal, FORESIGHT)?)));
        let mut ranked: Vec<_> = moves.collect::<Option<_>>()?;
        ranked.sort_by_key(|&(_, value)| Reverse(value));
        Some(ranked)
    }

    /// The result with best play, if it is known, for the side to move in a game.
    pub fn judge(&mut self, game: &Game) -> Option<Value> {
        self.tables.expect(game.rules());
        if !self.may_know(game.position()) {
            return None;
        }
        let mut fatal = Repetitions::of(game, self);
        self.look_ahead(&mut game.clone(), &mut fatal, FORESIGHT)
    }

    fn judge_move(
        &mut self,
        game: &mut Game,
        mv: Move,
        fatal: &mut Repetitions,
        plies: u32,
    ) -> Option<Value> {
        game.play(mv).ok()?;
        let value = self.look_ahead(game, fatal, plies);
        game.undo();
        value.map(Value::before)
    }

    /// The value under the game's history and move limit. It plays on while a `fatal` position is within `plies`.
    fn look_ahead(
        &mut self,
        game: &mut Game,
        fatal: &mut Repetitions,
        plies: u32,
    ) -> Option<Value> {
        let (position, rules) = (*game.position(), game.rules());
        if let Some(outcome) = game.outcome() {
            return Some(final_value(outcome, position.side_to_move()));
        }
        let value = self.probe(&position, rules)?;
        let plies_left = game.max_plies().checked_sub(position.ply()).filter(|&left| left > 0);
        let is_late = |value: Value| {
            value.plies().zip(plies_left).is_some_and(|(needed, left)| needed > left)
        };
        if is_late(value) {
            return Some(Value::DRAW);
        }
        let plies = if value == Value::DRAW { plies.min(FORESIGHT_IN_A_DRAW) } else { plies };
        if !fatal.are_within(&position, plies) {
            let value = fatal.correct(self, &position, value);
            return Some(if is_late(value) { Value::DRAW } else { value });
        }
        let mut best = Value::loss(0);
        let may_win_by_checks = rules.perpetual_check_loses() && position.in_check();
        for (mv, hope) in self.moves_by_value(&position, rules)? {
            // A repetition can rescue a losing move. It makes no other better, unless it ends a perpetual check.
            if best >= hope.max(Value::DRAW) && !may_win_by_checks {
                break;
            }
            best = best.max(self.judge_move(game, mv, fatal, plies - 1)?);
        }
        Some(best)
    }

    /// Plays a won or lost game out, with the fastest win against the longest defence, for as long
    /// as `has_time`.
    pub fn play_out(&mut self, game: &mut Game, mut has_time: impl FnMut() -> bool) {
        for _ in 0..LONGEST_LINE {
            let is_open = game.outcome().is_none() && has_time();
            let best = is_open.then(|| self.best_move(game)).flatten();
            if best.is_none_or(|mv| game.play(mv).is_err()) {
                break;
            }
        }
    }

    fn best_move(&mut self, game: &Game) -> Option<Move> {
        let (position, rules) = (game.position(), game.rules());
        let value = self.probe(position, rules)?;
        let fatal = Repetitions::of(game, self);
        if value.plies().is_none()
            || fatal.may_spoil(position, value)
            || fatal.are_within(position, 1)
        {
            return self.rank_moves(game)?.first().map(|&(mv, _)| mv);
        }
        // The king's moves stay within one block.
        let mut moves = game.legal_moves();
        moves.sort_by_key(|mv| !position.by_role(Role::Royal).contains(mv.from()));
        moves.into_iter().find(|&mv| self.probe_move(position, mv, rules) == Some(value))
    }
}
