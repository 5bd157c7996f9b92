//! Whether a side can force a win within so many plies: a full-width AND/OR search.

use std::collections::HashMap;

use bytemuck::Zeroable;
use taishi_core::{Circumstances, Color, Game, Move, MoveList, Position, Rules};
use taishi_tablebase::{Prober, Repetitions, Tables, Value};

use super::limits::{Interrupted, MateLimits};
use super::solution::Bounds;
use crate::Control;

const NODES_BETWEEN_POLLS: u64 = 1024;
const KILLERS: usize = 256;
const TABLE_SIZE: usize = 1 << 20;
/// A shorter proof is over before a table would have paid for itself.
const MIN_PLIES_FOR_TABLE: u32 = 7;

/// With the table of facts, these keep a proof within 80 MB.
const MAX_WINS: usize = 1_800_000;
/// A node of the ordinary search takes about as long as so many here.
pub(super) const COST_OF_A_SEARCH_NODE: u64 = 8;
/// The finder leaves wins that are no longer than this to exhaustive search.
pub(super) const SHORT_WIN: u32 = 3;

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
    pub(super) rules: Rules,
    pub(super) attacker: Color,
    /// Coming to one of these ends the game, and so spoils a win.
    repetitions: Repetitions,
    pub(super) limits: &'a MateLimits,
    pub(super) tables: Prober,
    pub(super) control: &'a Control,
    pub(super) pulse: &'a mut dyn FnMut(Bounds),
    /// What the pulse tells.
    pub(super) bounds: Bounds,
    pub(super) nodes: u64,
    /// Those of them that are the ordinary search's.
    pub(super) search_nodes: u64,
    next_poll: u64,
    /// The present turn ends at this count of nodes.
    pause: u64,
    /// A fact may be lost, as it can be found again.
    facts: Vec<Fact>,
    /// The finder's wins, which cannot, with their moves and plies.
    wins: HashMap<u64, (Move, u16)>,
    /// For each number of plies left, the move that last settled a node. It often settles the next.
    killers: [Option<Move>; KILLERS],
}

impl<'a> Prover<'a> {
    pub(super) fn new(
        game: &Game,
        limits: &'a MateLimits,
        tables: &Tables,
        control: &'a Control,
        pulse: &'a mut dyn FnMut(Bounds),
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
            search_nodes: 0,
            next_poll: NODES_BETWEEN_POLLS,
            bounds: Bounds::default(),
            pause: u64::MAX,
            facts: Vec::new(),
            wins: HashMap::new(),
            killers: [None; _],
        }
    }

    pub(super) fn count_node(&mut self) -> Result<(), Interrupted> {
        self.nodes += 1;
        if self.nodes < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.nodes + NODES_BETWEEN_POLLS;
        (self.pulse)(self.bounds);
        if self.nodes >= self.pause { Err(Interrupted) } else { self.check_limits() }
    }

    pub(super) fn check_limits(&self) -> Result<(), Interrupted> {
        let is_spent = self.nodes_left() == 0;
        let is_late =
            || self.limits.time.is_some_and(|limit| self.control.elapsed() >= Some(limit));
        if self.control.is_stopped() || is_spent || is_late() { Err(Interrupted) } else { Ok(()) }
    }

    pub(super) fn nodes_left(&self) -> u64 {
        self.limits
            .nodes
            .unwrap_or(u64::MAX)
            .saturating_sub(self.nodes + (COST_OF_A_SEARCH_NODE - 1) * self.search_nodes)
    }

    /// Interrupts the work after so many more nodes, though it is within its limits.
    pub(super) const fn pause_after(&mut self, nodes: u64) {
        self.pause = self.nodes.saturating_add(nodes);
    }

    pub(super) const fn nodes_until_pause(&self) -> u64 {
        self.pause.saturating_sub(self.nodes)
    }

    /// For spelling out a proof, which is quick beside making it, and must not lose it.
    pub(super) fn without_limits<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let next_poll = std::mem::replace(&mut self.next_poll, u64::MAX);
        let result = work(self);
        self.next_poll = next_poll;
        result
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

    /// Whether a move is legal, and is not ruled out at once.
    pub(super) fn is_attack(&self, position: &Position, mv: Move) -> bool {
        position.is_legal(mv, self.rules)
            && !matches!(self.judge_attack(&position.after_unchecked(mv)), Attack::Fails)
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

    fn remembered(&self, position: &Position, plies: u32) -> Option<(Move, u32)> {
        let &(mv, length) = (plies > SHORT_WIN).then(|| self.wins.get(&position.hash()))??;
        Some((mv, length.into())).filter(|&(_, length)| length <= plies)
    }

    /// Keeps a win of the finder's. With no room left for one, that can do no more.
    pub(super) fn remember(
        &mut self,
        position: &Position,
        mv: Move,
        plies: u32,
    ) -> Result<(), Interrupted> {
        if self.is_full() {
            return Err(Interrupted);
        }
        if plies > SHORT_WIN {
            self.wins.insert(position.hash(), (mv, plies as u16));
        }
        Ok(())
    }

    pub(super) fn is_full(&self) -> bool {
        self.wins.len() >= MAX_WINS
    }

    /// Notes that a remembered win has turned out to take only so many plies.
    pub(super) fn shorten(&mut self, position: &Position, plies: u32) {
        self.wins
            .entry(position.hash())
            .and_modify(|(_, length)| *length = plies.min((*length).into()) as u16);
    }

    /// The plies of a win within `plies` that needs no search, being remembered or in a table.
    pub(super) fn known_win(&mut self, position: &Position, plies: u32) -> Option<u32> {
        let solved = self
            .tables
            .probe(position, self.rules)
            .filter(|&value| value.is_win() && self.can_rely_on(position, value));
        let known =
            solved.and_then(Value::plies).or_else(|| Some(self.remembered(position, plies)?.1));
        known.filter(|&length| length <= plies)
    }

    /// A table's win may need quiet moves, and knows nothing of the game's past.
    fn can_rely_on(&self, position: &Position, value: Value) -> bool {
        !self.limits.checks_only && !self.repetitions.may_spoil(position, value)
    }

    /// A win within `plies`, with its move and its length: the finder's if it has one, or else the shortest.
    pub(super) fn shortest_win(
        &mut self,
        position: &Position,
        plies: u32,
    ) -> Result<Option<(Move, u32)>, Interrupted> {
        if let Some(known) = self.remembered(position, plies) {
            return Ok(Some(known));
        }
        let stride = if self.rules.bare_king_loses() { 1 } else { 2 };
        for length in (self.known_win(position, plies).unwrap_or(1)..=plies).step_by(stride) {
            if let Some(mv) = self.winning_move(position, length)? {
                return Ok(Some((mv, length)));
            }
        }
        Ok(None)
    }

    /// A move that forces a win within `plies`.
    pub(super) fn winning_move(
        &mut self,
        position: &Position,
        plies: u32,
    ) -> Result<Option<Move>, Interrupted> {
        if let Some((mv, _)) = self.remembered(position, plies) {
            return Ok(Some(mv));
        }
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
        // The longer a fact is, the more it has cost.
        let worth = |fact: &Fact| fact.safe_for.max(fact.wins_in);
        if let Some(stored) = self
            .facts
            .get_mut(slot)
            .filter(|old| old.hash == hash || worth(old) <= worth(&fact) + 2)
        {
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
                Some(value) if self.can_rely_on(&after, value) => true,
                _ => self.defence(&after, plies - 1)?.is_none(),
            },
        })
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
}
