//! Checking a mating problem as a composer would. A cook is another first move that also wins.

mod forms;

use std::borrow::Cow;

use taishi_core::{Game, Position};
use taishi_record::Format;
use taishi_search::{MateLimits, Proof, QUICK_MATE_PLIES, Solution};
use taishi_tablebase::Value;

use crate::{Error, Knowledge};

/// The default length of the exhaustive search when the attacker may play only checks. There are so few checks that
/// every line of this length is searched quickly.
const QUICK_PLIES_BY_CHECKS: u32 = 21;
/// By default, a cook may be this many plies longer than the solution.
const COOKS_SLACK: u32 = 4;

/// A position, and what [`Engine::prove`](crate::Engine::prove) has proved about it.
///
/// A problem serialises as the JSON of `taishi mate`.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The game that was asked about.
    game: Game,
    /// The proof.
    pub solution: Solution,
    /// The limit to name if the search was cut short: `nodes`, `time` or `time or nodes`.
    limited_by: &'static str,
    /// Whether a selective search for wins longer than the solution's `searched_plies` was run, and found no win.
    has_looked_further: bool,
}

/// One run of the prover, on the game that is being solved.
type Prove<'a> = dyn FnMut(&MateLimits) -> Solution + 'a;

impl Problem {
    /// The default number of nodes for the search for longer wins.
    pub const USUAL_NODES: u64 = 32_000_000;
    /// A hash size that suits a search of [`USUAL_NODES`](Self::USUAL_NODES).
    pub const HASH_MEGABYTES: usize = 32;

    /// The settings for a composed problem: either side may be to move, and equally fast wins are listed.
    pub fn composers_limits() -> MateLimits {
        MateLimits { alternatives: true, either_side: true, ..MateLimits::default() }
    }

    /// The problem that a game from a file poses. That is usually the game's last position. But a KIF or PGN
    /// record that starts from a custom position and ends the game is a problem with its solution, so its first
    /// position is used.
    pub fn posed_by(game: &Game, format: Option<Format>) -> Cow<'_, Game> {
        let has_its_solution = game.outcome().is_some()
            && *game.start() != Position::start()
            && format.is_some_and(Format::is_lossless);
        if has_its_solution {
            Cow::Owned(Game::new(*game.start(), game.rules()))
        } else {
            Cow::Borrowed(game)
        }
    }

    /// The position that was asked about.
    pub const fn position(&self) -> &Position {
        self.game.position()
    }

    /// Runs the prover up to three times: to learn how far to look for cooks, for the main proof, and to seek a
    /// longer win.
    pub(crate) fn solve(
        game: &Game,
        asked: &MateLimits,
        knowledge: &Knowledge,
        prove: &mut Prove<'_>,
    ) -> Result<Self, Error> {
        let defender = !game.position().side_to_move();
        if asked.either_side && game.position().is_checked(defender) && game.outcome().is_none() {
            return Err(Error::DefenderInCheck(defender));
        }

        // Step 1. If cooks are wanted and no length is given, a preliminary search finds the solution's length.
        let mut limits = asked.clone();
        let mut preliminary = None;
        if limits.cooks && limits.plies.is_none() {
            preliminary = Some(set_the_horizon_for_cooks(&mut limits, prove));
        }

        // Step 2. The main proof. A position in the tablebase needs no default limit, since a win of any length is
        // cheap to prove there. A win by perpetual check is the exception, because the tablebase gives it no length.
        let table_value = if limits.checks_only { None } else { knowledge.probe_tables(game) };
        let is_perpetual =
            table_value.is_some_and(|value| value != Value::DRAW && value.plies().is_none());
        let is_solved_by_tables = table_value.is_some() && !is_perpetual;
        let has_a_limit = limits.plies.is_some() || limits.time.is_some() || limits.nodes.is_some();
        let needs_usual_limits = !has_a_limit && !is_solved_by_tables;

        let quick_plies = quick_plies(&limits);
        let plies = if needs_usual_limits { Some(quick_plies) } else { limits.plies };
        let mut solution = prove(&MateLimits { plies, ..limits.clone() });

        // The preliminary search may have used up the time. If it got further than the main proof, its result is
        // kept.
        let reach = |solution: &Solution| (solution.plies().is_some(), solution.searched_plies);
        if let Some(preliminary) = preliminary
            && solution.proof == Proof::Unknown
            && reach(&preliminary) > reach(&solution)
        {
            solution = preliminary;
        }

        // Step 3. If the user gave no limit and there is no short win, a selective search seeks a longer one.
        let mut has_looked_further = false;
        if needs_usual_limits && solution.proof == Proof::NoWin {
            solution = prove(&MateLimits { nodes: Some(Self::USUAL_NODES), ..limits });
            solution.searched_plies = solution.searched_plies.max(quick_plies);
            if solution.proof == Proof::Unknown {
                solution.is_win_suspected |= is_perpetual;
                has_looked_further = !solution.is_win_suspected;
            }
            // The exhaustive search has ruled out short wins. So the result is "no win within `searched_plies`", and
            // not a timeout.
            if has_looked_further {
                solution.proof = Proof::NoWin;
            }
        }

        let limited_by = match (asked.time, asked.nodes) {
            (None, _) => "nodes",
            (_, None) => "time",
            _ => "time or nodes",
        };
        Ok(Self { game: game.clone(), solution, limited_by, has_looked_further })
    }
}

/// The length, in plies, up to which an exhaustive search is quick.
const fn quick_plies(limits: &MateLimits) -> u32 {
    if limits.checks_only { QUICK_PLIES_BY_CHECKS } else { QUICK_MATE_PLIES }
}

/// Sets how far to look for cooks, which depends on the solution's length. This searches for any win, sets the
/// `limits` from that win's length, and returns the search's result.
fn set_the_horizon_for_cooks(limits: &mut MateLimits, prove: &mut Prove<'_>) -> Solution {
    let nodes = match (limits.nodes, limits.time) {
        (None, None) => Some(Problem::USUAL_NODES),
        (nodes, _) => nodes,
    };
    let any_win =
        MateLimits { cooks: false, alternatives: false, any_win: true, nodes, ..limits.clone() };
    let solution = prove(&any_win);
    if let Some(plies) = solution.plies() {
        let quick_plies = quick_plies(limits);
        limits.plies = Some(quick_plies.max(plies + COOKS_SLACK));
        // Beyond the quick length an exhaustive search could take very long, so it gets a node limit.
        if plies + COOKS_SLACK > quick_plies {
            limits.nodes = nodes;
        }
    }
    solution
}

#[cfg(test)]
mod tests {
    use taishi_search::{Control, Searcher};

    use super::*;

    #[test]
    fn a_win_is_kept_though_no_time_is_left_to_seek_its_cooks() {
        let game: Game = "l8/9/p8/P2kp4/+BK1+n5/3+b4P/1P+n6/L8/9 w".parse().unwrap();
        let mut searcher = Searcher::new(4).unwrap();
        let control = Control::new();
        let mut prove_once = |limits: &MateLimits| {
            let solution = searcher.prove_mate(&game, limits, &control, |_| ());
            control.stop().set();
            solution
        };
        let limits = MateLimits { cooks: true, ..Problem::composers_limits() };
        let problem =
            Problem::solve(&game, &limits, &Knowledge::default(), &mut prove_once).unwrap();
        assert_eq!((problem.solution.proof, problem.solution.cooks), (Proof::Win, None));
    }
}
