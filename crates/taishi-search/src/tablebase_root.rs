//! Answering from the endgame tablebases, where they hold the root itself.

use std::cmp::Reverse;

use taishi_core::{Game, Move, Outcome};
use taishi_tablebase::{Prober, Value};

use crate::time::clock::Budget;
use crate::value::MAX_EVAL;
use crate::{Control, Limits, Line, Score};

/// A search that only chooses among drawing moves goes no deeper than this.
const MAX_TIE_BREAK_DEPTH: u32 = 12;

/// A root that the tablebases hold.
pub(crate) struct SolvedRoot<'a> {
    game: &'a Game,
    limits: &'a Limits,
    /// The moves with their exact values, best first.
    ranked: Vec<(Move, Value)>,
}

impl<'a> SolvedRoot<'a> {
    /// Returns `None` if the tablebases lack the root or may not be used, or if there is no legal move.
    pub(crate) fn find(prober: &mut Prober, game: &'a Game, limits: &'a Limits) -> Option<Self> {
        if limits.ignores_tables {
            return None;
        }
        let mut ranked = prober.rank_moves(game)?;
        if ranked.iter().any(|(mv, _)| limits.moves.contains(mv)) {
            ranked.retain(|(mv, _)| limits.moves.contains(mv));
        }
        if ranked.is_empty() { None } else { Some(Self { game, limits, ranked }) }
    }

    /// The tablebase hits to report, which is one for each move.
    pub(crate) const fn hits(&self) -> u64 {
        self.ranked.len() as u64
    }

    /// If the root is a draw, the limits for a search that chooses among the drawing moves that are hardest
    /// to answer. That search ignores the tablebases, since an opponent without them may still go wrong.
    pub(crate) fn tie_break_limits(
        &self,
        prober: &mut Prober,
        has_time: impl FnMut() -> bool,
    ) -> Option<Limits> {
        let best_if_drawn = self.ranked.iter().take_while(|(_, value)| *value == Value::DRAW);
        let drawing_moves: Vec<_> = best_if_drawn.map(|&(mv, _)| mv).collect();
        if drawing_moves.is_empty() {
            return None;
        }
        Some(Limits {
            moves: prober.trickiest_draws(self.game, &drawing_moves, has_time),
            depth: Some(self.limits.depth.unwrap_or(u32::MAX).min(MAX_TIE_BREAK_DEPTH)),
            lines: 1,
            ignores_tables: true,
            ..self.limits.clone()
        })
    }

    /// The best lines. If there was a tie-break, its `favourite` comes first.
    pub(crate) fn lines(
        mut self,
        prober: &mut Prober,
        favourite: Option<&Line>,
        mut has_time: impl FnMut() -> bool,
    ) -> Vec<Line> {
        let favourite: &[Move] = favourite.map_or(&[], |line| &line.moves);
        let is_favourite = |mv: Move| favourite.first() == Some(&mv);
        self.ranked.sort_by_key(|&(mv, _)| !is_favourite(mv));

        let mut lines = Vec::new();
        for &(mv, value) in self.ranked.iter().take(self.limits.lines.max(1)) {
            lines.push(if value != Value::DRAW {
                self.decided_line(prober, mv, value, &mut has_time)
            } else if is_favourite(mv) {
                self.solved_line(self.drawn_prefix(prober, favourite), Score::Cp(0))
            } else {
                self.solved_line(vec![mv], Score::Cp(0))
            });
        }
        lines.sort_by_key(|line| Reverse(line.score));
        lines
    }

    fn solved_line(&self, moves: Vec<Move>, score: Score) -> Line {
        let length = moves.len() as u32;
        // The score holds at any depth, so the line reports the depth that was asked for.
        let depth = self.limits.depth.map_or(length, |depth| depth.max(1));
        Line { is_solved: true, depth, ..Line::exact(self.game.position(), moves, score, length) }
    }

    /// The line of a move that the tablebases give as won or lost.
    fn decided_line(
        &self,
        prober: &mut Prober,
        mv: Move,
        value: Value,
        has_time: impl FnMut() -> bool,
    ) -> Line {
        let mut moves = vec![mv];
        let plies = match complete_line(prober, self.game, &mut moves, has_time) {
            // The game's history or its move limit turns the result into a draw.
            Some(Outcome { winner: None, .. }) => return self.solved_line(moves, Score::Cp(0)),
            // A win by perpetual check has no length in the tables, so the line's own length is used.
            Some(_) => Some(moves.len() as u32),
            None => value.plies(),
        };
        let sign = if value.is_win() { 1 } else { -1 };
        let score = match plies {
            Some(plies) => Score::Mate(sign * plies as i32),
            None => Score::Cp(sign * MAX_EVAL),
        };
        self.solved_line(moves, score)
    }

    /// The start of a line whose first move draws, up to the first move that does not keep the draw.
    fn drawn_prefix(&self, prober: &mut Prober, line: &[Move]) -> Vec<Move> {
        let mut prefix = vec![line[0]];
        let mut position = self.game.position().after_unchecked(line[0]);
        for &mv in &line[1..] {
            if prober.probe_move(&position, mv, self.game.rules()) != Some(Value::DRAW) {
                break;
            }
            position.play_unchecked(mv);
            prefix.push(mv);
        }
        prefix
    }
}

/// Whether there is time for optional work: completing a move's line, or finding the drawing moves
/// that are hardest to answer. Such work gets an eighth of the clock's hard limit, or half of a
/// fixed time.
pub(crate) fn has_spare_time(limits: &Limits, control: &Control) -> bool {
    let clock = control.late_clock().or(limits.clock.as_ref());
    let by_clock = clock.map(|clock| Budget::new(clock).hard / 8);
    let by_movetime = limits.movetime.map(|time| time / 2);
    let deadline = [by_clock, by_movetime].into_iter().flatten().min();
    !control.stop().is_set() && deadline.is_none_or(|deadline| !control.has_used(deadline))
}

/// Extends a line that stops in a won tablebase position to the end of the game, for as long as `has_time`
/// allows. Returns the game's outcome, if the line now reaches it.
pub(crate) fn complete_line(
    prober: &mut Prober,
    game: &Game,
    line: &mut Vec<Move>,
    has_time: impl FnMut() -> bool,
) -> Option<Outcome> {
    let mut continued = game.clone();
    for &mv in line.iter() {
        if continued.play(mv).is_err() {
            return continued.outcome();
        }
    }
    prober.play_out(&mut continued, has_time);
    *line = continued.moves()[game.moves().len()..].to_vec();
    continued.outcome()
}
