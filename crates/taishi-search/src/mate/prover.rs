//! Whether a side can force a win within so many plies: a full-width AND/OR search.

use std::collections::HashMap;

use bytemuck::Zeroable;
use taishi_core::{Circumstances, Color, Game, Move, MoveList, Rules};
use taishi_tablebase::{Prober, Repetitions, Tables, Value};

use super::limits::{Interrupted, MateLimits};
use super::situation::Situation;
use super::solution::Bounds;
use crate::ordering::static_exchange::gives_direct_check;
use crate::{Control, Progress};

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
    game: &'a Game,
    pub(super) rules: Rules,
    pub(super) attacker: Color,
    /// Coming to one of these ends the game, and so spoils a win unless it ends a perpetual check.
    repetitions: Repetitions,
    pub(super) limits: &'a MateLimits,
    pub(super) tables: Prober,
    pub(super) control: &'a Control,
    watcher: &'a mut dyn FnMut(Progress<'_>),
    /// The bounds that the watcher last heard of.
    told_bounds: Bounds,
    /// How far the proof has come.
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
        game: &'a Game,
        limits: &'a MateLimits,
        tables: &Tables,
        control: &'a Control,
        watcher: &'a mut dyn FnMut(Progress<'_>),
    ) -> Self {
        tables.expect(game.rules());
        let mut tables = Prober::new(tables);
        Self {
            game,
            rules: game.rules(),
            attacker: game.position().side_to_move(),
            limits,
            repetitions: Repetitions::of(game, &mut tables),
            tables,
            control,
            watcher,
            told_bounds: Bounds::default(),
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
        self.tell_progress();
        if self.nodes >= self.pause { Err(Interrupted) } else { self.check_limits() }
    }

    pub(super) fn tell_progress(&mut self) {
        let is_news = self.bounds != self.told_bounds;
        self.told_bounds = self.bounds;
        (self.watcher)(if is_news { Progress::Proving(self.bounds) } else { Progress::Working });
    }

    pub(super) fn check_limits(&self) -> Result<(), Interrupted> {
        let is_spent = self.nodes_left() == 0;
        let is_late =
            || self.limits.time.is_some_and(|limit| self.control.elapsed() >= Some(limit));
        if self.control.stop().is_set() || is_spent || is_late() {
            Err(Interrupted)
        } else {
            Ok(())
        }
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

    /// The game's present position, for an `attacker` who is to win from it.
    pub(super) fn root(&self, attacker: Color) -> Situation {
        let mut root = Situation::of_game(self.game, attacker);
        root.is_restricted =
            self.limits.moves.iter().any(|&mv| root.position.is_legal(mv, self.rules));
        root
    }

    /// The situation after a legal move.
    pub(super) fn play(&self, situation: &Situation, mv: Move) -> Situation {
        if self.rules.perpetual_check_loses() {
            situation.after(mv, self.attacker)
        } else {
            Situation::new(situation.position.after_unchecked(mv))
        }
    }

    /// What the rules need to know after a move, or none if it ends the game by a repetition that wins nothing.
    fn circumstances(&self, after: &Situation) -> Option<Circumstances> {
        let cycle = after.final_cycle(self.game, self.attacker);
        let is_spoilt = cycle.is_none() && self.repetitions.is_fatal(&after.position);
        (!is_spoilt).then_some(Circumstances {
            follows_a_move: true,
            cycle,
            is_at_move_limit: false,
        })
    }

    /// Judges the situation after an attacking move.
    pub(super) fn judge_attack(&self, after: &Situation) -> Attack {
        let position = &after.position;
        if self.limits.checks_only && !position.is_last_royal_taken() && !position.in_check() {
            return Attack::Fails;
        }
        let Some(circumstances) = self.circumstances(after) else { return Attack::Fails };
        match position.outcome(self.rules, circumstances) {
            None => Attack::Open,
            Some(outcome) if outcome.winner == Some(self.attacker) => Attack::Wins,
            Some(_) => Attack::Fails,
        }
    }

    /// Whether a move may be tried, and is not ruled out at once.
    pub(super) fn is_attack(&self, situation: &Situation, mv: Move) -> bool {
        situation.position.is_legal(mv, self.rules)
            && (!situation.is_restricted || self.limits.moves.contains(&mv))
            && !matches!(self.judge_attack(&self.play(situation, mv)), Attack::Fails)
    }

    /// Whether the attacker has won, if the defender's move has ended the game.
    pub(super) fn judge_defence(&self, after: &Situation) -> Option<bool> {
        let Some(circumstances) = self.circumstances(after) else { return Some(false) };
        let outcome = after.position.outcome_if_it_can_move(self.rules, circumstances)?;
        Some(outcome.winner == Some(self.attacker))
    }

    /// The moves that may be tried.
    pub(super) fn moves(&self, situation: &Situation) -> MoveList {
        let mut moves = situation.position.legal_moves(self.rules);
        if situation.is_restricted {
            moves.retain(|mv| self.limits.moves.contains(mv));
        }
        moves
    }

    /// The same moves: the killer first, then captures, then checks.
    fn ordered_moves(&self, situation: &Situation, plies: u32) -> MoveList {
        let position = &situation.position;
        let mut moves = self.moves(situation);
        let is_check = |mv| gives_direct_check(position, mv);
        if plies > 1 {
            moves.sort_by_cached_key(|&mv| (position.kind_at(mv.to()).is_none(), !is_check(mv)));
        }
        if let Some(place) =
            moves.iter().position(|&mv| Some(mv) == self.killers[plies as usize % KILLERS])
        {
            moves[..=place].rotate_right(1);
        }
        // Once the defender stops checking, the tables can be trusted again.
        if position.side_to_move() != self.attacker && self.is_beyond_the_tables(situation) {
            moves.sort_by_key(|&mv| is_check(mv));
        }
        moves
    }

    /// The finder's win, if it has one within `plies`.
    pub(super) fn remembered(&self, situation: &Situation, plies: u32) -> Option<(Move, u32)> {
        let &(mv, length) = (plies > SHORT_WIN).then(|| self.wins.get(&situation.key()))??;
        Some((mv, length.into())).filter(|&(_, length)| length <= plies)
    }

    /// Keeps a win of the finder's. With no room left for one, that can do no more.
    pub(super) fn remember(
        &mut self,
        situation: &Situation,
        mv: Move,
        plies: u32,
    ) -> Result<(), Interrupted> {
        if self.is_full() {
            return Err(Interrupted);
        }
        if plies > SHORT_WIN {
            self.wins.insert(situation.key(), (mv, plies as u16));
        }
        Ok(())
    }

    pub(super) fn is_full(&self) -> bool {
        self.wins.len() >= MAX_WINS
    }

    /// Notes that a remembered win has turned out to take only so many plies.
    pub(super) fn shorten(&mut self, situation: &Situation, plies: u32) {
        self.wins
            .entry(situation.key())
            .and_modify(|(_, length)| *length = plies.min((*length).into()) as u16);
    }

    /// The plies of a win within `plies` that needs no search, being remembered or in a table.
    pub(super) fn known_win(&mut self, situation: &Situation, plies: u32) -> Option<u32> {
        let solved = self
            .table_value(situation)
            .filter(|&value| value.is_win() && self.can_rely_on(situation, value));
        let known =
            solved.and_then(Value::plies).or_else(|| Some(self.remembered(situation, plies)?.1));
        known.filter(|&length| length <= plies)
    }

    /// A table's value, if the attacker can do no better than that.
    fn table_value(&mut self, situation: &Situation) -> Option<Value> {
        let position = &situation.position;
        let value = self.tables.probe(position, self.rules)?;
        // A table gives no length for a win by perpetual check.
        let is_perpetual_win =
            value.plies().is_none() && value.winner(position.side_to_move()) == Some(self.attacker);
        (!is_perpetual_win && !self.is_beyond_the_tables(situation)).then_some(value)
    }

    /// Whether the defender may be about to lose by the checks that it has given in the game, which no table knows.
    fn is_beyond_the_tables(&self, situation: &Situation) -> bool {
        self.game.is_near_repetition() && situation.continues_played_checks()
    }

    /// A table's win may need quiet moves or any first move, and knows nothing of the game's past.
    fn can_rely_on(&self, situation: &Situation, value: Value) -> bool {
        !self.limits.checks_only
            && !situation.is_restricted
            && !self.repetitions.may_spoil(&situation.position, value)
    }

    /// A win within `plies`, with its move and its length: the finder's if it has one, or else the shortest.
    pub(super) fn shortest_win(
        &mut self,
        situation: &Situation,
        plies: u32,
    ) -> Result<Option<(Move, u32)>, Interrupted> {
        if let Some(known) = self.remembered(situation, plies) {
            return Ok(Some(known));
        }
        let stride = if self.rules.bare_king_loses() { 1 } else { 2 };
        for length in (self.known_win(situation, plies).unwrap_or(1)..=plies).step_by(stride) {
            if let Some(mv) = self.winning_move(situation, length)? {
                return Ok(Some((mv, length)));
            }
        }
        Ok(None)
    }

    /// A move that forces a win within `plies`.
    pub(super) fn winning_move(
        &mut self,
        situation: &Situation,
        plies: u32,
    ) -> Result<Option<Move>, Interrupted> {
        if let Some((mv, _)) = self.remembered(situation, plies) {
            return Ok(Some(mv));
        }
        if plies >= MIN_PLIES_FOR_TABLE && self.facts.is_empty() {
            self.facts = bytemuck::zeroed_vec(TABLE_SIZE);
        }
        let hash = situation.key_within(plies);
        let slot = hash as usize % TABLE_SIZE;
        let known = self.facts.get(slot).copied().filter(|fact| fact.hash == hash);
        let mut fact = known.unwrap_or(Fact { hash, ..Fact::zeroed() });
        if plies <= fact.safe_for.into() {
            return Ok(None);
        }
        if fact.winning_move != 0 && plies >= fact.wins_in.into() {
            return Ok(Move::from_bits(fact.winning_move));
        }
        let mut winner = None;
        for mv in self.ordered_moves(situation, plies) {
            if self.move_wins(situation, mv, plies)? {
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
        situation: &Situation,
        mv: Move,
        plies: u32,
    ) -> Result<bool, Interrupted> {
        self.count_node()?;
        let after = self.play(situation, mv);
        Ok(match self.judge_attack(&after) {
            Attack::Wins => true,
            Attack::Fails => false,
            Attack::Open if plies <= 1 => false,
            Attack::Open => match self.table_value(&after) {
                Some(value) if value.before() < Value::win(plies as u16) => false,
                Some(value) if self.can_rely_on(&after, value) => true,
                _ => self.defence(&after, plies - 1)?.is_none(),
            },
        })
    }

    /// A move that holds out for longer than `plies`.
    pub(super) fn defence(
        &mut self,
        situation: &Situation,
        plies: u32,
    ) -> Result<Option<Move>, Interrupted> {
        for mv in self.ordered_moves(situation, plies) {
            let after = self.play(situation, mv);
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
