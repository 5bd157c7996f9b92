//! Whether a side can force a win within so many plies: a full-width AND/OR search.

use bytemuck::Zeroable;
use taishi_core::{Circumstances, Color, Game, Move, MoveList, Position, Rules};
use taishi_tablebase::{Prober, Repetitions, Tables, Value};

use super::limits::{Interrupted, MateLimits};
use crate::Control;

const NODES_BETWEEN_POLLS: u64 = 1024;
const KILLERS: usize = 256;
const TABLE_SIZE: usize = 1 << 20;
/// A shorter proof is over before a table would have paid for itself.
const MIN_PLIES_FOR_TABLE: u32 = 7;

/// What is known of a position with the attacker to move.
#[derive(Clone, Copy, Zeroable)]
struct Fact {
    hash: u64,
    /// There is no win in this many plies.
    safe_for: u16,
    /// There is a win in this many plies, by `winning_move`, unless that is zero.
    wins_in: u16,
    winning_move: u16,
}

/// What an attacking move leads to.
pub(super) enum Attack {
    Wins,
    Fails,
    /// It depends on the defender's replies.
    Open,
}

pub(super) struct Prover<'a> {
    rules: Rules,
    pub(super) attacker: Color,
    /// Coming to one of these ends the game, and so spoils a win.
    repetitions: Repetitions,
    pub(super) limits: &'a MateLimits,
    pub(super) tables: Prober,
    control: &'a Control,
    pulse: &'a mut dyn FnMut(),
    pub(super) nodes: u64,
    next_poll: u64,
    facts: Vec<Fact>,
    /// For each number of plies left, the move that last settled a node. It often settles the next.
    killers: [Option<Move>; KILLERS],
}

impl<'a> Prover<'a> {
    pub(super) fn new(
        game: &Game,
        limits: &'a MateLimits,
        tables: &Tables,
        control: &'a Control,
        pulse: &'a mut dyn FnMut(),
    ) -> Self {
        tables.expect(game.rules());
        let mut tables = Prober::new(tables);
        Self {
            rules: game.rules(),
            attacker: game.position().side_to_move(),
            limits,
            repetitions: Repetitions::of(game, &mut tables),
            tables,
            control,
            pulse,
            nodes: 0,
            next_poll: NODES_BETWEEN_POLLS,
            facts: Vec::new(),
            killers: [None; _],
        }
    }

    pub(super) fn count_node(&mut self) -> Result<(), Interrupted> {
        self.nodes += 1;
        if self.nodes < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.nodes + NODES_BETWEEN_POLLS;
        (self.pulse)();
        let is_spent = self.limits.nodes.is_some_and(|limit| self.nodes >= limit);
        let is_late =
            || self.limits.time.is_some_and(|limit| self.control.elapsed() >= Some(limit));
        if self.control.is_stopped() || is_spent || is_late() { Err(Interrupted) } else { Ok(()) }
    }

    fn circumstances() -> Circumstances {
        Circumstances { follows_a_move: true, ..Circumstances::default() }
    }

    /// Judges the position after an attacking move.
    pub(super) fn judge_attack(&self, after: &Position) -> Attack {
        let is_quiet = || !after.is_last_royal_taken() && !after.in_check();
        if (self.limits.checks_only && is_quiet()) || self.repetitions.is_fatal(after) {
            return Attack::Fails;
        }
        match after.outcome(self.rules, Self::circumstances()) {
            None => Attack::Open,
            Some(outcome) if outcome.winner == Some(self.attacker) => Attack::Wins,
            Some(_) => Attack::Fails,
        }
    }

    /// Whether the attacker has won, if the defender's move has ended the game.
    pub(super) fn judge_defence(&self, after: &Position) -> Option<bool> {
        if self.repetitions.is_fatal(after) {
            return Some(false);
        }
        let outcome = after.outcome_if_it_can_move(self.rules, Self::circumstances())?;
        Some(outcome.winner == Some(self.attacker))
    }

    pub(super) fn moves(&self, position: &Position) -> MoveList {
        position.legal_moves(self.rules)
    }

    /// The legal moves: the killer first, then captures, then checks.
    fn ordered_moves(&self, position: &Position, plies: u32) -> MoveList {
        let mut moves = self.moves(position);
        if plies > 1 {
            let is_check = |mv| crate::ordering::static_exchange::gives_direct_check(position, mv);
            moves.sort_by_cached_key(|&mv| (position.kind_at(mv.to()).is_none(), !is_check(mv)));
        }
        if let Some(place) =
            moves.iter().position(|&mv| Some(mv) == self.killers[plies as usize % KILLERS])
        {
            moves[..=place].rotate_right(1);
        }
        moves
    }

    /// A move that forces a win within `plies`.
    pub(super) fn winning_move(
        &mut self,
        position: &Position,
        plies: u32,
    ) -> Result<Option<Move>, Interrupted> {
        if plies >= MIN_PLIES_FOR_TABLE && self.facts.is_empty() {
            self.facts = bytemuck::zeroed_vec(TABLE_SIZE);
        }
        let (hash, slot) = (position.hash(), position.hash() as usize % TABLE_SIZE);
        let known = self.facts.get(slot).copied().filter(|fact| fact.hash == hash);
        let mut fact = known.unwrap_or(Fact { hash, ..Fact::zeroed() });
        if plies <= fact.safe_for.into() {
            return Ok(None);
        }
        if fact.winning_move != 0 && plies >= fact.wins_in.into() {
            return Ok(Move::from_bits(fact.winning_move));
        }
        let mut winner = None;
        for mv in self.ordered_moves(position, plies) {
            if self.move_wins(position, mv, plies)? {
                winner = Some(mv);
                self.killers[plies as usize % KILLERS] = winner;
                break;
            }
        }
        match winner {
            Some(mv) => (fact.wins_in, fact.winning_move) = (plies as u16, mv.to_bits()),
            None => fact.safe_for = plies as u16,
        }
        if let Some(stored) = self.facts.get_mut(slot) {
            *stored = fact;
        }
        Ok(winner)
    }

    /// Whether an attacking move forces a win within `plies`, itself included.
    pub(super) fn move_wins(
        &mut self,
        position: &Position,
        mv: Move,
        plies: u32,
    ) -> Result<bool, Interrupted> {
        self.count_node()?;
        let after = position.after_unchecked(mv);
        Ok(match self.judge_attack(&after) {
            Attack::Wins => true,
            Attack::Fails => false,
            Attack::Open if plies <= 1 => false,
            Attack::Open => match self.tables.probe(&after, self.rules) {
                Some(value) if value.before() < Value::win(plies as u16) => false,
                // A table's win may need quiet moves, and knows nothing of the game's past.
                Some(value)
                    if !self.limits.checks_only && !self.repetitions.may_spoil(&after, value) =>
                {
                    true
                }
                _ => self.defence(&after, plies - 1)?.is_none(),
            },
        })
    }

    /// The moves beside `known` that win within `plies`, if the limits ask for them.
    pub(super) fn other_winning_moves(
        &mut self,
        position: &Position,
        known: Move,
        plies: u32,
    ) -> Result<Vec<Move>, Interrupted> {
        let mut others = Vec::new();
        for mv in self.moves(position) {
            if self.limits.alternatives && mv != known && self.move_wins(position, mv, plies)? {
                others.push(mv);
            }
        }
        Ok(others)
    }

    /// A move that holds out for longer than `plies`.
    pub(super) fn defence(
        &mut self,
        position: &Position,
        plies: u32,
    ) -> Result<Option<Move>, Interrupted> {
        for mv in self.ordered_moves(position, plies) {
            let after = position.after_unchecked(mv);
            let is_lost = match self.judge_defence(&after) {
                Some(is_lost) => is_lost,
                None => self.winning_move(&after, plies - 1)?.is_some(),
            };
            if !is_lost {
                self.killers[plies as usize % KILLERS] = Some(mv);
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// Spells out a shortest win, of exactly `plies`, against the longest defence.
    pub(super) fn line(&mut self, start: &Position, plies: u32) -> Result<Vec<Move>, Interrupted> {
        let (mut line, mut position) = (Vec::new(), *start);
        for left in (1..=plies).rev() {
            let next = if position.side_to_move() == self.attacker {
                self.winning_move(&position, left)?
            } else if left > 1 {
                self.defence(&position, left - 1)?
            } else {
                self.moves(&position).first().copied()
            };
            let Some(mv) = next else { break };
            line.push(mv);
            position.play_unchecked(mv);
        }
        Ok(line)
    }
}
