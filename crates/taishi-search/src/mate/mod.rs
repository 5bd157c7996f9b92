//! Proving forced wins. In a proof every defence is answered, and no position comes twice but in a perpetual check.

mod case;
mod exhaustion;
mod finder;
mod limits;
mod lines;
mod prover;
mod situation;
mod solution;
#[cfg(test)]
mod tests;

use taishi_core::{Color, Game, Move, Position, Role};
use taishi_tablebase::{Tables, Value};

use crate::value::MAX_EVAL;
use crate::{Control, Progress, Score};
use case::Case;
pub(crate) use finder::Guide;
use finder::{EFFORTS_AT_THE_ROOT, PROMISING};
use limits::Interrupted;
pub use limits::{MAX_MATE_PLIES, MateLimits};
use prover::{Attack, Prover};
pub use solution::{Bounds, Cooks, Dual, Proof, Solution, Step};

/// Exhaustive search is quick enough for wins of up to this many plies.
pub const QUICK_MATE_PLIES: u32 = 7;
/// The nodes of each of the finder's searches in its first turn. A turn's length is a multiple of this effort.
const FIRST_EFFORT: u64 = 256;
const FINDERS_TURN: u64 = 2 * EFFORTS_AT_THE_ROOT;
/// Exhaustive search has much cheaper nodes. Its turn is short while the finder is on the trail of a first win.
const EXHAUSTIVE_TURN: u64 = 800;
const SHORT_EXHAUSTIVE_TURN: u64 = 50;

/// Exhaustive search and the finder take turns, each twice as long as its last.
struct Solver<'a> {
    prover: Prover<'a>,
    guide: Option<&'a mut dyn Guide>,
    root: Position,
    /// The longest win that is wanted.
    horizon: u32,
    /// One for each side that may win.
    cases: Vec<Case>,
    /// One for each first move, once there is a win to be cooked.
    cooks: Option<Vec<(Move, Case)>>,
}

/// Proves the shortest forced win from the game's present position, under its rules, its history and its move
/// limit. With no `guide` the search is exhaustive alone. The `watcher` is called many times a second.
pub(crate) fn prove_mate<'a>(
    game: &'a Game,
    limits: &'a MateLimits,
    tables: &Tables,
    guide: Option<&'a mut dyn Guide>,
    control: &'a Control,
    watcher: &'a mut dyn FnMut(Progress<'_>),
) -> Solution {
    let mut prover = Prover::new(game, limits, tables, control, watcher);
    let (root, mover) = (*game.position(), game.position().side_to_move());
    let known = prover.tables.probe(&root, game.rules());
    let until_draw = (game.max_plies() > 0).then(|| game.max_plies().saturating_sub(root.ply()));
    let longest = known.and_then(Value::plies).unwrap_or(0).max(MAX_MATE_PLIES);
    let horizon = limits.plies.into_iter().chain(until_draw).fold(longest, u32::min);
    // Near a repetition, a side can lose by its checks even where the tables favour it.
    let verdict = known.filter(|_| !game.is_near_repetition()).map(|value| value.winner(mover));
    let may_win = |&side: &Color| {
        !root.pieces(!side, Role::Royal).is_empty()
            && (side == mover || limits.either_side)
            && verdict.is_none_or(|winner| winner == Some(side))
    };
    let case = |side| Case::new(prover.root(side), side, horizon, known.is_some());
    let mut cases: Vec<_> = [mover, !mover].into_iter().filter(may_win).map(case).collect();
    if limits.either_side && game.outcome().is_some_and(|end| end.winner == Some(!mover)) {
        cases = vec![Case::over(prover.root(!mover), !mover)];
    }
    let guide = guide.filter(|_| horizon > QUICK_MATE_PLIES);
    let mut solver = Solver { prover, guide, root, horizon, cases, cooks: None };
    let _ = solver.work();
    solver.solution()
}

impl Solver<'_> {
    fn work(&mut self) -> Result<(), Interrupted> {
        let mut effort = FIRST_EFFORT;
        loop {
            self.deepen(effort)?;
            self.take_stock();
            self.seek(effort)?;
            self.take_stock();
            let has_a_win = self.cases.iter().any(|case| case.line.is_some());
            if self.is_done() || (has_a_win && self.prover.limits.any_win) {
                return Ok(());
            }
            effort = effort.saturating_mul(2).min(1 << 40);
        }
    }

    fn is_done(&self) -> bool {
        self.cases
            .iter()
            .chain(self.cooks.iter().flatten().map(|(_, case)| case))
            .all(|case| case.is_settled)
    }

    /// A turn of exhaustive search, always for the case that is least far on.
    fn deepen(&mut self, effort: u64) -> Result<(), Interrupted> {
        let is_hunting =
            self.cases.iter().any(|case| case.line.is_none() && case.outlook >= Some(PROMISING));
        let turn = effort * if is_hunting { SHORT_EXHAUSTIVE_TURN } else { EXHAUSTIVE_TURN };
        self.prover.pause_after(if self.guide.is_some() { turn } else { u64::MAX });
        loop {
            let cooks = self.cooks.iter_mut().flatten().map(|(_, case)| case);
            let open = self.cases.iter_mut().chain(cooks).filter(|case| !case.is_settled);
            let Some(case) = open.min_by_key(|case| case.searched_plies) else { return Ok(()) };
            if case.deepen(&mut self.prover).is_err() {
                return self.prover.check_limits();
            }
            self.take_stock();
        }
    }

    /// A turn of the finder for each case.
    fn seek(&mut self, effort: u64) -> Result<(), Interrupted> {
        let Some(guide) = self.guide.as_deref_mut() else { return Ok(()) };
        let share = self.cooks.as_ref().map_or(1, |cooks| cooks.len().max(1) as u64);
        let cooks =
            self.cooks.iter_mut().flatten().map(|(_, case)| (case, (effort / share).max(1)));
        let mut is_winning = false;
        for (case, effort) in self.cases.iter_mut().map(|case| (case, effort)).chain(cooks) {
            let is_the_losers = is_winning && case.attacker != self.root.side_to_move();
            if case.is_settled || is_the_losers || self.prover.is_full() {
                continue;
            }
            self.prover.pause_after(FINDERS_TURN * effort);
            if case.seek(&mut self.prover, guide, effort).is_err() {
                self.prover.check_limits()?;
            }
            is_winning |= case.outlook >= Some(Score::Cp(0));
        }
        Ok(())
    }

    /// Once one side has a win, the other's case is closed, and the search for cooks begins.
    fn take_stock(&mut self) {
        if self.cases.iter().any(|case| case.line.is_some()) {
            self.cases.retain(|case| case.line.is_some());
        }
        let Some(case) = self.cases.first() else { return };
        self.prover.bounds = Bounds { searched_plies: case.searched_plies, plies: case.plies() };
        let root = &case.start;
        let attacker = case.attacker;
        if self.prover.limits.cooks
            && self.cooks.is_none()
            && case.line.is_some()
            && attacker == self.root.side_to_move()
        {
            self.prover.attacker = attacker;
            let cook = |mv| {
                let after = self.prover.play(root, mv);
                match self.prover.judge_attack(&after) {
                    Attack::Wins => Some((mv, Case::over(after, attacker))),
                    Attack::Fails => None,
                    Attack::Open => Some((mv, Case::new(after, attacker, self.horizon - 1, false))),
                }
            };
            self.cooks = Some(self.prover.moves(root).into_iter().filter_map(cook).collect());
        }
    }

    fn solution(mut self) -> Solution {
        self.take_stock();
        let (root, limits, prover) = (self.root, self.prover.limits, &mut self.prover);
        let is_attacking = |case: &Case| case.attacker == root.side_to_move();
        let case = self.cases.first().filter(|case| case.line.is_some() || is_attacking(case));
        let proof =
            match case.map(|case| (case.line.is_some(), is_attacking(case), case.is_settled)) {
                Some((true, true, true)) => Proof::Mate,
                Some((true, true, false)) => Proof::Win,
                Some((true, false, true)) => Proof::Mated,
                Some((true, false, false)) => Proof::Loss,
                Some((false, _, false)) => Proof::Unknown,
                Some((false, _, true)) | None => Proof::NoWin,
            };
        let line = case.and_then(|case| case.line.clone()).unwrap_or_default();
        let is_shortest = matches!(proof, Proof::Mate | Proof::Mated);
        prover.attacker = case.map_or(root.side_to_move(), |case| case.attacker);
        prover.pause_after(u64::MAX);
        let start = prover.root(prover.attacker);
        let (mut alternatives, mut duals) = (line.is_empty().then(Vec::new), None);
        if is_shortest && limits.alternatives {
            alternatives = prover.alternatives(&start, &line).ok();
            duals = prover.duals(start.clone(), &line).ok();
        }
        let variations = limits
            .variations
            .then(|| prover.without_limits(|prover| prover.variations(&start, &line)).ok());
        Solution {
            proof,
            searched_plies: match case {
                _ if is_shortest => line.len() as u32,
                Some(case) if !case.is_settled => case.searched_plies,
                _ => limits.plies.unwrap_or(self.horizon),
            },
            is_suspected: proof == Proof::Unknown
                && self.cases.iter().any(|case| case.outlook >= Some(Score::Cp(MAX_EVAL))),
            alternatives,
            duals,
            cooks: self.cooks.map(|all| cooks(all, line[0], self.horizon)),
            variations: variations.flatten().unwrap_or_default(),
            nodes: prover.nodes,
            line,
        }
    }
}

fn cooks(mut cases: Vec<(Move, Case)>, key: Move, horizon: u32) -> Cooks {
    cases.retain(|(mv, _)| *mv != key);
    let mut moves: Vec<_> =
        cases.iter().filter_map(|(mv, case)| Some((*mv, case.plies()? + 1))).collect();
    moves.sort_by_key(|&(_, plies)| plies);
    let others = cases.iter().filter(|(_, case)| case.line.is_none());
    Cooks {
        moves,
        searched_plies: others.map(|(_, case)| case.searched_plies + 1).fold(horizon, u32::min),
    }
}
