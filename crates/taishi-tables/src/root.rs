//! Playing from the tables in a game, which has a history and may have a move limit.

use std::cmp::Reverse;

use taishi_core::{Color, Game, Move, Occurrences, Position, Role};

use crate::probe::final_value;
use crate::{Prober, Value};

/// How many plies ahead a repetition that would end the game is foreseen.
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
        let (mut game, fatal) = (game.clone(), fatal_positions(game));
        let moves = game.legal_moves().into_iter();
        let moves = moves.map(|mv| Some((mv, self.judge_move(&mut game, mv, &fatal, FORESIGHT)?)));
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
        self.look_ahead(&mut game.clone(), &fatal_positions(game), FORESIGHT)
    }

    fn judge_move(
        &mut self,
        game: &mut Game,
        mv: Move,
        fatal: &[Position],
        plies: u32,
    ) -> Option<Value> {
        game.play(mv).ok()?;
        let value = self.look_ahead(game, fatal, plies);
        game.undo();
        value.map(Value::before)
    }

    /// The table's value, unless the game can come to one of the `fatal` positions within `plies`.
    fn look_ahead(&mut self, game: &mut Game, fatal: &[Position], plies: u32) -> Option<Value> {
        let (position, rules) = (*game.position(), game.rules());
        if let Some(outcome) = game.outcome() {
            return Some(final_value(outcome, position.side_to_move()));
        }
        let value = self.probe(&position, rules)?;
        let plies_left = game.max_plies().checked_sub(position.ply()).filter(|&left| left > 0);
        if value.plies().zip(plies_left).is_some_and(|(needed, left)| needed > left) {
            return Some(Value::DRAW);
        }
        let plies = if value == Value::DRAW { plies.min(FORESIGHT_IN_A_DRAW) } else { plies };
        if !fatal.iter().any(|fatal| least_plies(&position, fatal).max(1) <= plies) {
            return Some(value);
        }
        let moves = game.legal_moves().into_iter();
        let mut moves: Vec<_> = moves
            .map(|mv| Some((self.probe_move(&position, mv, rules)?, mv)))
            .collect::<Option<_>>()?;
        moves.sort_by_key(|&(hope, _)| Reverse(hope));
        let mut best = Value::loss(0);
        for (hope, mv) in moves {
            // A repetition can rescue a losing move, but it makes no other better.
            if best >= hope.max(Value::DRAW) {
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
        if value.plies().is_none() || game.is_near_repetition() {
            return self.rank_moves(game)?.first().map(|&(mv, _)| mv);
        }
        // The king's moves stay within one block.
        let mut moves = game.legal_moves();
        moves.sort_by_key(|mv| !position.by_role(Role::Royal).contains(mv.from()));
        moves.into_iter().find(|&mv| self.probe_move(position, mv, rules) == Some(value))
    }
}

/// The positions whose next occurrence ends the game.
fn fatal_positions(game: &Game) -> Vec<Position> {
    if !game.is_near_repetition() {
        return Vec::new();
    }
    let is_fatal = |position: &Position| {
        game.occurrences(position.hash()).is_some_and(|seen| seen.count + 1 >= Occurrences::FINAL)
    };
    let recent = game.positions().skip(game.moves().len() - game.idle_plies() as usize);
    let mut fatal: Vec<_> = recent.filter(is_fatal).collect();
    fatal.sort_by_key(Position::hash);
    fatal.dedup_by_key(|position| position.hash());
    fatal
}

/// No fewer plies can lead from one position to the other.
fn least_plies(from: &Position, to: &Position) -> u32 {
    let steps_of = |color: Color| {
        let by_piece =
            from.placement().filter(|(_, piece)| piece.color == color).map(|(square, piece)| {
                let role = piece.kind.role();
                let is_fast =
                    !matches!(role, Role::Royal | Role::Elephant | Role::Gold | Role::Silver);
                let steps = to
                    .pieces(color, role)
                    .into_iter()
                    .map(|goal| square.distance(goal) as u32)
                    .min();
                steps.map_or(FORESIGHT + 1, |steps| if is_fast { steps.min(1) } else { steps })
            });
        by_piece.sum::<u32>()
    };
    if from.occupied().len() != to.occupied().len() {
        return u32::MAX;
    }
    let mover = from.side_to_move();
    (2 * steps_of(mover)).saturating_sub(1).max(2 * steps_of(!mover))
}
