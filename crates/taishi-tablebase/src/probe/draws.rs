//! Choosing among moves that all draw.

use std::collections::HashMap;

use taishi_core::{Game, Move, Position, Rules};

use crate::{Prober, Value};

/// The tables promise an end to a run of forced checks, and none known needs a tenth of these.
const MOST_CHECKS: u32 = 100;

impl Prober {
    /// Those of the drawing `moves` that cannot lead into perpetual check, and that set the other
    /// side the hardest problems. Problems are sought only while it `has_time`.
    pub fn testing_moves(
        &mut self,
        game: &Game,
        moves: &[Move],
        mut has_time: impl FnMut() -> bool,
    ) -> Vec<Move> {
        let (position, rules) = (game.position(), game.rules());
        // Where only the move limit or a repetition draws, a slip could still decide the game.
        let hopes: Vec<_> = moves.iter().map(|&mv| self.probe_move(position, mv, rules)).collect();
        let best = moves.iter().zip(&hopes).filter(|&(_, hope)| Some(hope) == hopes.iter().max());
        let mut moves: Vec<_> = best.map(|(&mv, _)| mv).collect();
        // Each further check must bring the last one nearer, so that none can recur.
        if rules.perpetual_check_loses() && game.checks_suffered(!position.side_to_move()) > 0 {
            let mut escape = Escape { prober: self, rules, known: HashMap::new() };
            let within = |checks| {
                moves.iter().copied().filter(|&mv| escape.by(position, mv, checks)).collect()
            };
            let soonest = (0..MOST_CHECKS).map(within).find(|found: &Vec<Move>| !found.is_empty());
            moves = soonest.unwrap_or(moves);
        }
        let perils = moves.iter().map(|&mv| has_time().then(|| self.peril(game, mv)));
        let Some(perils) = perils.collect::<Option<Vec<_>>>() else { return moves };
        let greatest = perils.iter().copied().fold(0.0, f32::max);
        moves
            .into_iter()
            .zip(perils)
            .filter(|&(_, peril)| peril >= greatest / 2.0)
            .map(|(mv, _)| mv)
            .collect()
    }

    /// The share of the replies to a move that lose. There is no problem to solve if a capture
    /// holds, or if the move repeats a position.
    fn peril(&mut self, game: &Game, mv: Move) -> f32 {
        let (after, rules) = (game.position().after_unchecked(mv), game.rules());
        let (replies, mut losing) = (after.legal_moves(rules), 0_u8);
        if game.occurrences(after.hash()).is_some() {
            return 0.0;
        }
        for &reply in &replies {
            if self.probe_move(&after, reply, rules).is_some_and(Value::is_loss) {
                losing += 1;
            } else if after.kind_at(reply.to()).is_some() {
                return 0.0;
            }
        }
        f32::from(losing) / replies.len().max(1) as f32
    }
}

/// The search for a way out of a run of checks that keeps the draw.
struct Escape<'a> {
    prober: &'a mut Prober,
    rules: Rules,
    /// By position and the checks allowed.
    known: HashMap<(u64, u32), bool>,
}

impl Escape<'_> {
    /// Whether a drawing move ends the run, or leads to its end within so many `checks`.
    fn by(&mut self, position: &Position, mv: Move, checks: u32) -> bool {
        let after = position.after_unchecked(mv);
        if !after.in_check() || position.is_irreversible(mv) {
            return true;
        }
        checks > 0
            && self.drawing_moves(&after).into_iter().all(|reply| {
                after.is_irreversible(reply) || self.from(&after.after_unchecked(reply), checks - 1)
            })
    }

    fn from(&mut self, position: &Position, checks: u32) -> bool {
        if let Some(&known) = self.known.get(&(position.hash(), checks)) {
            return known;
        }
        let is_open =
            self.drawing_moves(position).into_iter().any(|mv| self.by(position, mv, checks));
        self.known.insert((position.hash(), checks), is_open);
        is_open
    }

    fn drawing_moves(&mut self, position: &Position) -> Vec<Move> {
        let moves = position.legal_moves(self.rules).into_iter();
        moves
            .filter(|&mv| self.prober.probe_move(position, mv, self.rules) == Some(Value::DRAW))
            .collect()
    }
}
