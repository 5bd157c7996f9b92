//! The top level of a proof. It sets up a `Case` for each side that may win, alternates between
//! exhaustive search and the finder, and builds the [`Solution`].
//!
//! A [`Case`] is one question: can this side force a win, and how fast? The *finder* proves long wins. It tries every
//! defence, but only the attacking moves that the *guide* suggests. The guide is the ordinary alpha-beta search.

use taishi_core::{Color, Game, Move, Role};
use taishi_tablebase::{Tables, Value};

use super::case::Case;
use super::finder::{Guide, PROMISING, ROOT_EFFORT_FACTOR};
use super::limits::{Interrupted, MAX_MATE_PLIES, MateLimits, QUICK_MATE_PLIES};
use super::prover::Prover;
use super::solution::{Bounds, Cooks, Proof, Solution};
use super::verdict::Verdict;
use crate::value::MAX_EVAL;
use crate::{Control, Progress, Score};

/// The *effort* is the number of nodes in each of the finder's searches. It starts at this, and doubles after
/// each round of turns.
const FIRST_EFFORT: u64 = 256;
/// The effort stops doubling here, so that its multiples cannot overflow.
const MAX_EFFORT: u64 = 1 << 40;

/// The finder's turn lasts this many times the effort, in nodes.
const FINDERS_TURN: u64 = 2 * ROOT_EFFORT_FACTOR;
/// A turn of exhaustive search lasts this many times the effort. It gets many more nodes than the
/// finder's turn, because its nodes are much cheaper.
const EXHAUSTIVE_TURN: u64 = 800;
/// This replaces `EXHAUSTIVE_TURN` while a case looks promising to the finder but has no win yet.
const SHORT_EXHAUSTIVE_TURN: u64 = 50;

/// Proves the shortest forced win from the game's present position, under its rules, its history and its move
/// limit. With no `guide` there is no finder, and only exhaustive search. The `watcher` is called many times a second.
pub(crate) fn prove_mate<'a>(
    game: &'a Game,
    limits: &'a MateLimits,
    tables: &Tables,
    guide: Option<&'a mut dyn Guide>,
    control: &'a Control,
    watcher: &'a mut dyn FnMut(Progress<'_>),
) -> Solution {
    let mut prover = Prover::new(game, limits, tables, control, watcher);
    let table_value = prover.tables.probe(game.position(), game.rules());
    let horizon = horizon(game, limits, table_value);
    let mut solver = Solver {
        cases: initial_cases(&prover, horizon, table_value),
        prover,
        guide: if horizon > QUICK_MATE_PLIES { guide } else { None },
        mover: game.position().side_to_move(),
        horizon,
        cook_cases: None,
    };
    // An interruption is no failure: the solution says how far the proof had come.
    let (Ok(()) | Err(Interrupted)) = solver.take_turns();
    solver.into_solution()
}

/// The length of the longest win to look for.
fn horizon(game: &Game, limits: &MateLimits, table_value: Option<Value>) -> u32 {
    let table_plies = table_value.and_then(Value::plies).unwrap_or(0);
    let mut horizon = table_plies.max(MAX_MATE_PLIES);
    if let Some(plies) = limits.plies {
        horizon = horizon.min(plies);
    }
    if game.max_plies() > 0 {
        let plies_until_draw = game.max_plies().saturating_sub(game.position().ply());
        horizon = horizon.min(plies_until_draw);
    }
    horizon
}

/// A case for each side whose win is wanted and possible, with the side to move first.
fn initial_cases(prover: &Prover<'_>, horizon: u32, table_value: Option<Value>) -> Vec<Case> {
    let game = prover.game;
    let root = game.position();
    let mover = root.side_to_move();
    let either_side = prover.limits.either_side;
    if either_side && game.outcome().is_some_and(|outcome| outcome.winner == Some(!mover)) {
        return vec![Case::already_won(prover.root(!mover), !mover)];
    }

    let mut cases = Vec::new();
    for side in [mover, !mover] {
        let is_wanted = side == mover || either_side;
        let has_a_target = !root.pieces(!side, Role::Royal).is_empty();
        // Near a repetition, `side` may win whatever the tables say, because its opponent may lose by perpetual check.
        let is_ruled_out = !game.is_near_repetition()
            && table_value.is_some_and(|value| value.winner(mover) != Some(side));
        if is_wanted && has_a_target && !is_ruled_out {
            cases.push(Case::new(prover.root(side), side, horizon, table_value.is_some()));
        }
    }
    cases
}

/// The question whether one particular first move wins. A winning first move other than the
/// solution's own is called a *cook*.
struct CookCase {
    first_move: Move,
    /// The case of the position after that move.
    case: Case,
}

/// Alternates between exhaustive search and the finder. The turns double in length after each
/// round.
struct Solver<'a> {
    prover: Prover<'a>,
    guide: Option<&'a mut dyn Guide>,
    /// The side to move at the root.
    mover: Color,
    /// The length of the longest win to look for.
    horizon: u32,
    /// There is a case for each side that may win.
    cases: Vec<Case>,
    /// A case for each first move. These cases are opened once the side to move has a win, if cooks
    /// were asked for.
    cook_cases: Option<Vec<CookCase>>,
}

impl Solver<'_> {
    fn take_turns(&mut self) -> Result<(), Interrupted> {
        let mut effort = FIRST_EFFORT;
        loop {
            self.exhaustive_turn(effort)?;
            self.update_cases();
            self.finders_turn(effort)?;
            self.update_cases();
            if self.is_settled() || (self.has_a_win() && self.prover.limits.any_win) {
                return Ok(());
            }
            effort = (2 * effort).min(MAX_EFFORT);
        }
    }

    fn has_a_win(&self) -> bool {
        self.cases.iter().any(Case::has_a_win)
    }

    fn is_settled(&self) -> bool {
        let cook_cases = self.cook_cases.iter().flatten().map(|cook| &cook.case);
        self.cases.iter().chain(cook_cases).all(|case| case.is_settled)
    }

    /// A turn of exhaustive search, which always deepens the case that has been searched least deeply.
    fn exhaustive_turn(&mut self, effort: u64) -> Result<(), Interrupted> {
        let finder_is_on_a_trail =
            self.cases.iter().any(|case| !case.has_a_win() && case.looks_at_least(PROMISING));
        let nodes = if self.guide.is_none() {
            u64::MAX
        } else if finder_is_on_a_trail {
            SHORT_EXHAUSTIVE_TURN * effort
        } else {
            EXHAUSTIVE_TURN * effort
        };
        self.prover.start_turn(nodes);

        loop {
            let cook_cases = self.cook_cases.iter_mut().flatten().map(|cook| &mut cook.case);
            let open_cases =
                self.cases.iter_mut().chain(cook_cases).filter(|case| !case.is_settled);
            let Some(case) = open_cases.min_by_key(|case| case.searched_plies) else {
                return Ok(());
            };
            if case.deepen(&mut self.prover).is_err() {
                // If only the turn has ended, and no limit has been reached, the proof goes on.
                return self.prover.check_limits();
            }
            self.update_cases();
        }
    }

    /// A turn of the finder for each open case. The effort is divided equally among the cases of
    /// the cooks.
    fn finders_turn(&mut self, effort: u64) -> Result<(), Interrupted> {
        let Some(guide) = self.guide.as_deref_mut() else { return Ok(()) };
        let cook_count = self.cook_cases.as_ref().map_or(0, Vec::len) as u64;
        let effort_per_cook = (effort / cook_count.max(1)).max(1);
        let main_cases = self.cases.iter_mut().map(|case| (case, effort));
        let cook_cases =
            self.cook_cases.iter_mut().flatten().map(|cook| (&mut cook.case, effort_per_cook));

        let mut mover_looks_better = false;
        for (case, effort) in main_cases.chain(cook_cases) {
            // The case of the side to move comes first. If that side is not behind, the finder
            // skips the other side's case.
            let is_hopeless = mover_looks_better && case.attacker != self.mover;
            if case.is_settled || is_hopeless || !self.prover.can_store_more_wins() {
                continue;
            }
            self.prover.start_turn(FINDERS_TURN * effort);
            if case.run_finder(&mut self.prover, guide, effort).is_err() {
                self.prover.check_limits()?;
            }
            mover_looks_better |= case.looks_at_least(Score::Cp(0));
        }
        Ok(())
    }

    /// Updates the bounds that are reported to the watcher. Once one side has a win, this also
    /// closes the other side's case, and opens the cases of the cooks.
    fn update_cases(&mut self) {
        if self.has_a_win() {
            self.cases.retain(Case::has_a_win);
        }
        let Some(case) = self.cases.first() else { return };
        self.prover.bounds =
            Bounds { searched_plies: case.searched_plies, plies: case.win_plies() };

        let mover_wins = case.has_a_win() && case.attacker == self.mover;
        if mover_wins && self.prover.limits.cooks && self.cook_cases.is_none() {
            self.prover.attacker = self.mover;
            self.cook_cases = Some(self.open_cook_cases(case));
        }
    }

    /// A case for each first move of a `won` case, except the moves that fail at once.
    fn open_cook_cases(&self, won: &Case) -> Vec<CookCase> {
        let mut cook_cases = Vec::new();
        for first_move in self.prover.allowed_moves(&won.start) {
            let after = self.prover.play(&won.start, first_move);
            let case = match self.prover.verdict_after_attack(&after) {
                Verdict::Won => Case::already_won(after, won.attacker),
                Verdict::Failed => continue,
                Verdict::Open => Case::new(after, won.attacker, self.horizon - 1, false),
            };
            cook_cases.push(CookCase { first_move, case });
        }
        cook_cases
    }

    fn into_solution(mut self) -> Solution {
        self.update_cases();
        let Self { mut prover, mover, horizon, cases, cook_cases, .. } = self;
        let limits = prover.limits;

        // The answer is about the win that has been found, or else about the chances of the side to move.
        let case = cases.first().filter(|case| case.has_a_win() || case.attacker == mover);
        let proof = case.map_or(Proof::NoWin, |case| case.proof(mover));
        let line = case.and_then(|case| case.line.clone()).unwrap_or_default();
        let is_shortest = matches!(proof, Proof::Mate | Proof::Mated);
        let searched_plies = match case {
            _ if is_shortest => line.len() as u32,
            Some(case) if !case.is_settled => case.searched_plies,
            _ => limits.plies.unwrap_or(horizon),
        };
        // The ordinary search gives at least `MAX_EVAL` only to a position that it believes to be won.
        let is_win_suspected = proof == Proof::Unknown
            && cases.iter().any(|case| case.looks_at_least(Score::Cp(MAX_EVAL)));

        prover.attacker = case.map_or(mover, |case| case.attacker);
        // The work below is not divided into turns, so the last turn's limit of nodes is lifted.
        prover.start_turn(u64::MAX);
        let start = prover.root(prover.attacker);

        // *Alternatives* are other first moves that win as fast, and *duals* are such moves later in the line.
        // Where there is no line, it is certain that there is no alternative to it.
        let mut alternatives = if line.is_empty() { Some(Vec::new()) } else { None };
        let mut duals = None;
        if is_shortest && limits.alternatives {
            alternatives = prover.alternatives(&start, &line).ok();
            duals = prover.duals(start.clone(), &line).ok();
        }
        let variations = if limits.variations {
            prover.without_limits(|prover| prover.variations(&start, &line)).unwrap_or_default()
        } else {
            Vec::new()
        };
        let cooks = cook_cases.map(|cook_cases| collect_cooks(&cook_cases, line[0], horizon));

        let nodes = prover.nodes;
        Solution {
            proof,
            line,
            searched_plies,
            is_win_suspected,
            alternatives,
            duals,
            cooks,
            variations,
            nodes,
        }
    }
}

/// The first moves that win, other than the solution's own `key_move`, and how far the rest were searched.
fn collect_cooks(cook_cases: &[CookCase], key_move: Move, horizon: u32) -> Cooks {
    let mut cooks = Cooks { moves: Vec::new(), searched_plies: horizon };
    for CookCase { first_move, case } in cook_cases {
        if *first_move == key_move {
            continue;
        }
        // Each case starts after its first move, which adds one ply.
        match case.win_plies() {
            Some(plies) => cooks.moves.push((*first_move, plies + 1)),
            None => cooks.searched_plies = cooks.searched_plies.min(case.searched_plies + 1),
        }
    }
    cooks.moves.sort_by_key(|&(_, plies)| plies);
    cooks
}
