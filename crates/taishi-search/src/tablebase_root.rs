//! Answering from the tables, where they hold the root itself.

use taishi_core::{Game, Move, Outcome};
use taishi_tablebase::{Prober, Value};

use crate::time::clock::Budget;
use crate::value::MAX_EVAL;
use crate::{Control, Limits, Line, Score};

/// A search that only chooses among drawing moves goes no deeper.
const DEPTH_IN_A_DRAW: u32 = 12;

/// The root's moves with their exact worth, best first.
pub(crate) struct Solved<'a> {
    game: &'a Game,
    limits: &'a Limits,
    ranked: Vec<(Move, Value)>,
}

impl<'a> Solved<'a> {
    pub(crate) fn find(prober: &mut Prober, game: &'a Game, limits: &'a Limits) -> Option<Self> {
        if limits.ignores_tables {
            return None;
        }
        let mut ranked = prober.rank_moves(game)?;
        if ranked.iter().any(|(mv, _)| limits.moves.contains(mv)) {
            ranked.retain(|(mv, _)| limits.moves.contains(mv));
        }
        (!ranked.is_empty()).then_some(Self { game, limits, ranked })
    }

    pub(crate) const fn hits(&self) -> u64 {
        self.ranked.len() as u64
    }

    /// In a draw, the limits for a search that picks the most promising of the moves that set
    /// problems. It plays as if the game were open, as it is for an opponent without tables.
    pub(crate) fn contest(
        &self,
        prober: &mut Prober,
        has_time: impl FnMut() -> bool,
    ) -> Option<Limits> {
        let drawing = self.ranked.iter().take_while(|(_, value)| *value == Value::DRAW);
        let drawing: Vec<_> = drawing.map(|&(mv, _)| mv).collect();
        let depth = self.limits.depth.map_or(DEPTH_IN_A_DRAW, |depth| depth.min(DEPTH_IN_A_DRAW));
        (!drawing.is_empty()).then(|| Limits {
            moves: prober.testing_moves(self.game, &drawing, has_time),
            depth: Some(depth),
            lines: 1,
            ignores_tables: true,
            ..self.limits.clone()
        })
    }

    /// The best lines. The `favourite` of a contest comes first.
    pub(crate) fn lines(
        mut self,
        prober: &mut Prober,
        favourite: Option<&Line>,
        mut has_time: impl FnMut() -> bool,
    ) -> Vec<Line> {
        let favourite = favourite.map_or(&[][..], |line| &line.moves);
        self.ranked.sort_by_key(|(mv, _)| favourite.first() != Some(mv));
        let wanted = self.ranked.iter().take(self.limits.lines.max(1));
        let line = |&(mv, value): &(Move, Value)| {
            let (moves, score) = if value != Value::DRAW {
                self.decided_line(prober, mv, value, &mut has_time)
            } else if favourite.first() == Some(&mv) {
                (self.while_drawn(prober, favourite), Score::Cp(0))
            } else {
                (vec![mv], Score::Cp(0))
            };
            // It holds at any depth, and so at the one that was asked for.
            let (length, depth) = (moves.len() as u32, self.limits.depth.map(|depth| depth.max(1)));
            let line = Line::exact(self.game.position(), moves, score, length);
            Line { is_solved: true, depth: depth.unwrap_or(length), ..line }
        };
        let mut lines: Vec<_> = wanted.map(line).collect();
        lines.sort_by_key(|line| std::cmp::Reverse(line.score));
        lines
    }

    fn decided_line(
        &self,
        prober: &mut Prober,
        mv: Move,
        value: Value,
        has_time: impl FnMut() -> bool,
    ) -> (Vec<Move>, Score) {
        let (mut moves, sign) = (vec![mv], if value.is_win() { 1 } else { -1 });
        // A win by perpetual check has no fixed length, so it is given that of its line.
        let plies = match complete(prober, self.game, &mut moves, has_time) {
            None => value.plies(),
            Some(Outcome { winner: None, .. }) => return (moves, Score::Cp(0)),
            Some(_) => Some(moves.len() as u32),
        };
        (moves, plies.map_or(Score::Cp(sign * MAX_EVAL), |plies| Score::Mate(sign * plies as i32)))
    }

    /// The start of a line, up to the first move that would lose.
    fn while_drawn(&self, prober: &mut Prober, line: &[Move]) -> Vec<Move> {
        let (mut position, rules) =
            (self.game.position().after_unchecked(line[0]), self.game.rules());
        let holds = |&&mv: &&Move| {
            let value = prober.probe_move(&position, mv, rules);
            position.play_unchecked(mv);
            value == Some(Value::DRAW)
        };
        line[..1].iter().chain(line[1..].iter().take_while(holds)).copied().collect()
    }
}

/// Whether there is time for what a move can do without: spelling out its line, or seeking problems.
pub(crate) fn has_time(limits: &Limits, control: &Control) -> bool {
    let clock = control.late_clock().or(limits.clock.as_ref());
    let deadline = clock
        .map(|clock| Budget::new(clock).hard / 8)
        .into_iter()
        .chain(limits.movetime.map(|time| time / 2));
    !control.stop().is_set()
        && deadline.min().is_none_or(|deadline| control.elapsed() < Some(deadline))
}

/// Carries a line that ends in a won table position on to the end of the game, while it `has_time`.
/// It gives the result, if the line now ends the game.
pub(crate) fn complete(
    prober: &mut Prober,
    game: &Game,
    line: &mut Vec<Move>,
    has_time: impl FnMut() -> bool,
) -> Option<Outcome> {
    let mut ending = game.clone();
    if line.iter().all(|&mv| ending.play(mv).is_ok()) {
        prober.play_out(&mut ending, has_time);
        *line = ending.moves()[game.moves().len()..].to_vec();
    }
    ending.outcome()
}
