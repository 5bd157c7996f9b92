//! Playing from the tables in a game, which has a history and may have a move limit.

use std::cmp::Reverse;

use taishi_core::{Game, Move, Role};

use crate::probe::final_value;
use crate::{Prober, Repetitions, Value};

/// If a repetition could end the game within this many plies, the moves are played out. The game
/// itself then judges the repetition, which may be a perpetual check and not a draw.
const LOOK_AHEAD: u32 = 6;
/// The look-ahead in a drawn position. Only a cycle of checks can spoil a draw, and fewer plies are
/// enough to see such a cycle in time.
const LOOK_AHEAD_IN_A_DRAW: u32 = 2;
/// No line is played out for more plies than this. Only a win by perpetual check could be longer.
const LONGEST_LINE: usize = 900;

impl Prober {
    /// Each legal move with its worth, best first, if the tables have them all. A win that the move
    /// limit or a repetition forestalls is a draw.
    pub fn rank_moves(&mut self, game: &Game) -> Option<Vec<(Move, Value)>> {
        self.tables.warn_if_preset_is_missing(game.rules());
        // The position itself must be in a table, even if each move leads to one that is.
        self.probe(game.position(), game.rules())?;
        let mut moves = self.moves_by_value(game.position(), game.rules())?;
        let mut repetitions = Repetitions::of(game, self);
        let mut game = game.clone();
        for (mv, value) in &mut moves {
            *value = self.move_value_in_game(&mut game, *mv, &mut repetitions, LOOK_AHEAD)?;
        }
        moves.sort_by_key(|&(_, value)| Reverse(value));
        Some(moves)
    }

    /// The result with best play, if it is known, for the side to move in a game.
    pub fn probe_game(&mut self, game: &Game) -> Option<Value> {
        self.tables.warn_if_preset_is_missing(game.rules());
        if !self.may_know(game.position()) {
            return None;
        }
        let mut repetitions = Repetitions::of(game, self);
        self.value_in_game(&mut game.clone(), &mut repetitions, LOOK_AHEAD)
    }

    /// The value of a game's position, under its history and its move limit. This is a negamax
    /// search of at most `depth` plies, which goes on only while a fatal position is in reach.
    fn value_in_game(
        &mut self,
        game: &mut Game,
        repetitions: &mut Repetitions,
        depth: u32,
    ) -> Option<Value> {
        let position = *game.position();
        let rules = game.rules();
        if let Some(outcome) = game.outcome() {
            return Some(final_value(outcome, position.side_to_move()));
        }
        let value = self.probe(&position, rules)?;
        if is_past_move_limit(game, value) {
            return Some(Value::DRAW);
        }

        let depth = if value == Value::DRAW { depth.min(LOOK_AHEAD_IN_A_DRAW) } else { depth };
        if !repetitions.is_any_within(&position, depth) {
            let value = repetitions.with_detour(self, &position, value);
            return Some(if is_past_move_limit(game, value) { Value::DRAW } else { value });
        }

        let mut best = Value::loss(0);
        let may_win_by_perpetual_check = rules.perpetual_check_loses() && position.in_check();
        for (mv, table_value) in self.moves_by_value(&position, rules)? {
            // A repetition can turn a losing move into a draw. It makes no move better than that,
            // unless it completes the opponent's perpetual check.
            let upper_bound = table_value.max(Value::DRAW);
            if best >= upper_bound && !may_win_by_perpetual_check {
                break;
            }
            best = best.max(self.move_value_in_game(game, mv, repetitions, depth - 1)?);
        }
        Some(best)
    }

    /// What a move is worth to its maker, with `depth` more plies of search after it.
    fn move_value_in_game(
        &mut self,
        game: &mut Game,
        mv: Move,
        repetitions: &mut Repetitions,
        depth: u32,
    ) -> Option<Value> {
        game.play(mv).ok()?;
        let value = self.value_in_game(game, repetitions, depth);
        game.undo();
        value.map(Value::before)
    }

    /// Plays a won or lost game out, with the fastest win against the longest defence, for as long
    /// as `has_time` returns true.
    pub fn play_out(&mut self, game: &mut Game, mut has_time: impl FnMut() -> bool) {
        for _ in 0..LONGEST_LINE {
            if game.outcome().is_some() || !has_time() {
                return;
            }
            let Some(mv) = self.best_move(game) else { return };
            if game.play(mv).is_err() {
                return;
            }
        }
    }

    fn best_move(&mut self, game: &Game) -> Option<Move> {
        let position = game.position();
        let rules = game.rules();
        let value = self.probe(position, rules)?;
        let repetitions = Repetitions::of(game, self);
        let needs_ranking = value.plies().is_none()
            || repetitions.may_spoil(position, value)
            || repetitions.is_any_within(position, 1);
        if needs_ranking {
            return self.rank_moves(game)?.first().map(|&(mv, _)| mv);
        }
        // Any move that keeps the value will do. The king's moves are tried first, because they all
        // lead to the same block. Every other move needs a block of its own to be unpacked.
        let mut moves = game.legal_moves();
        moves.sort_by_key(|mv| !position.by_role(Role::Royal).contains(mv.from()));
        moves.into_iter().find(|&mv| self.probe_move(position, mv, rules) == Some(value))
    }
}

/// Whether a win or a loss would come only after the game's move limit.
fn is_past_move_limit(game: &Game, value: Value) -> bool {
    // A game with no limit has a `max_plies` of 0.
    let plies_left = game.max_plies().saturating_sub(game.position().ply());
    plies_left > 0 && value.plies().is_some_and(|needed| needed > plies_left)
}
