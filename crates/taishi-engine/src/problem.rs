//! Checking a mating problem as a composer would, and saying what was found.

use serde_json::{Map, Value, json};
use taishi_core::{Game, Move, Position};
use taishi_record::{Ply, Record, append};
use taishi_search::{Cooks, Dual, MateLimits, Proof, QUICK_MATE_PLIES, Solution, Step};

use crate::notation::{usi_line, usi_moves};
use crate::{Error, Knowledge, Value as Solved};

/// Checks alone leave so few moves that all lines of this length are soon searched.
const QUICK_PLIES_BY_CHECKS: u32 = 21;
/// Unless the user says otherwise, a cook may be this much longer than the solution.
const COOKS_SLACK: u32 = 4;

/// A position, and what [`Engine::solve_problem`](crate::Engine::solve_problem) has proved about it.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The position, with no past.
    game: Game,
    /// The proof.
    pub solution: Solution,
    /// What the work may have run out of.
    limited_by: &'static str,
    /// Whether longer wins were sought than those that were ruled out.
    has_looked_further: bool,
}

impl Problem {
    /// The nodes that are spent on longer wins, unless the user gives a limit.
    pub const USUAL_NODES: u64 = 32_000_000;
    /// A hash table that suits the search for them.
    pub const HASH_MEGABYTES: usize = 32;

    pub(crate) fn solve(
        game: &Game,
        asked: &MateLimits,
        knowledge: &Knowledge,
        prove: &mut dyn FnMut(&MateLimits) -> Solution,
    ) -> Result<Self, Error> {
        let defender = !game.position().side_to_move();
        if game.position().is_checked(defender) && game.outcome().is_none() {
            return Err(Error::DefenderInCheck(defender));
        }
        let limited_by = match (asked.time, asked.nodes) {
            (None, _) => "nodes",
            (_, None) => "time",
            _ => "time or nodes",
        };
        let mut limits = MateLimits { alternatives: true, either_side: true, ..asked.clone() };
        let quick = if limits.checks_only { QUICK_PLIES_BY_CHECKS } else { QUICK_MATE_PLIES };
        let usual_nodes = limits.nodes.or(limits.time.is_none().then_some(Self::USUAL_NODES));
        // How far to look for cooks depends on the solution, so that is sought first.
        let first = (limits.cooks && limits.plies.is_none()).then(|| {
            prove(&MateLimits {
                cooks: false,
                any_win: true,
                nodes: usual_nodes,
                alternatives: false,
                ..limits.clone()
            })
        });
        if let Some(first) = &first {
            limits.plies = first.plies().map(|plies| quick.max(plies + COOKS_SLACK));
            limits.nodes = if limits.plies > Some(quick) { usual_nodes } else { limits.nodes };
        }

        // A solved ending costs nothing to follow to any length, but for a win by perpetual check, which has none.
        let solved = knowledge.solve(game).filter(|_| !limits.checks_only);
        let is_perpetual =
            solved.is_some_and(|value| value != Solved::DRAW && value.plies().is_none());
        let is_solved = solved.is_some() && !is_perpetual;
        let has_a_limit = limits.plies.is_some() || limits.time.is_some() || limits.nodes.is_some();
        let mut solution = prove(&MateLimits {
            plies: limits.plies.or((!has_a_limit && !is_solved).then_some(quick)),
            ..limits.clone()
        });
        // That search may have left no time for this one.
        let progress = |solution: &Solution| (solution.plies().is_some(), solution.searched_plies);
        if let Some(first) = first.filter(|first| {
            solution.proof == Proof::Unknown && progress(first) > progress(&solution)
        }) {
            solution = first;
        }
        let mut has_looked_further = false;
        if !has_a_limit && !is_solved && solution.proof == Proof::NoWin {
            solution = prove(&MateLimits { nodes: usual_nodes, ..limits });
            solution.searched_plies = solution.searched_plies.max(quick);
            solution.is_suspected |= is_perpetual && solution.proof == Proof::Unknown;
            has_looked_further = solution.proof == Proof::Unknown && !solution.is_suspected;
            if has_looked_further {
                solution.proof = Proof::NoWin;
            }
        }
        Ok(Self {
            game: Game::new(*game.position(), game.rules()),
            solution,
            limited_by,
            has_looked_further,
        })
    }

    /// The position that was asked about.
    pub const fn position(&self) -> &Position {
        self.game.position()
    }

    /// One sentence, with the moves in USI.
    pub fn to_text(&self) -> String {
        let Solution { proof, line, searched_plies, .. } = &self.solution;
        let unit = if line.len() == 1 { "ply" } else { "plies" };
        let remarks = self.remarks().join("; ");
        let remarks = if remarks.is_empty() { remarks } else { format!(" ({remarks})") };
        let win = format!("{} {unit}: {}{remarks}", line.len(), usi_line(line));
        let none = format!("no mate within {searched_plies} plies");
        match proof {
            Proof::Mate => format!("mate in {win}"),
            Proof::Win => format!("a win in at most {win}"),
            Proof::Mated if line.is_empty() => "the side to move has lost already".into(),
            Proof::Mated => format!("the side to move is mated in {win}"),
            Proof::Loss => format!("the side to move loses in at most {win}"),
            Proof::NoWin if self.has_looked_further => {
                format!("{none}, and a selective search found no longer one")
            }
            Proof::NoWin => none,
            Proof::Unknown if self.solution.is_suspected => {
                format!("out of {} to prove the win that the search sees; {none}", self.limited_by)
            }
            Proof::Unknown => format!("out of {}; {none}", self.limited_by),
        }
    }

    fn remarks(&self) -> Vec<String> {
        let Solution { proof, searched_plies, alternatives, duals, cooks, .. } = &self.solution;
        let unsought = |what| format!("out of {} for the {what} moves", self.limited_by);
        let mut remarks = Vec::from_iter(match (proof, alternatives.as_deref()) {
            (Proof::Mate, Some([])) => Some("no other first move wins as fast".into()),
            (Proof::Mate, Some(others)) => Some(format!("also {}", usi_line(others))),
            (Proof::Mate, None) => Some(unsought("other")),
            (Proof::Win | Proof::Loss, _) => Some(format!("there is none within {searched_plies}")),
            _ => None,
        });
        match duals {
            Some(duals) => remarks.extend(
                duals
                    .iter()
                    .map(|dual| format!("at ply {} also {}", dual.ply, usi_line(&dual.moves))),
            ),
            None if alternatives.is_some() && matches!(proof, Proof::Mate | Proof::Mated) => {
                remarks.push(unsought("later"));
            }
            None => {}
        }
        if let Some(Cooks { moves, searched_plies }) = cooks {
            let each: Vec<_> = moves.iter().map(|(mv, plies)| format!("{mv} in {plies}")).collect();
            let found = if each.is_empty() {
                "no cook".into()
            } else {
                format!("cooked by {}, and by no other move", each.join(", "))
            };
            remarks.push(format!("{found} within {searched_plies} plies"));
        }
        remarks
    }

    /// The same fields whatever the result, and those of the cooks if they were sought.
    pub fn to_json(&self) -> Map<String, Value> {
        let solution = &self.solution;
        let dual = |dual: &Dual| json!({ "ply": dual.ply, "moves": usi_moves(&dual.moves) });
        let mut fields = json!({
            "sfen": self.game.position().to_string(),
            "result": solution.proof.name(),
            "plies": solution.plies(),
            "pv": usi_moves(&solution.line),
            "alternatives": solution.alternatives.as_deref().map(usi_moves),
            "duals": solution.duals.as_ref().map(|duals| duals.iter().map(dual).collect::<Vec<_>>()),
            "searched_plies": solution.searched_plies,
        });
        if let Some(Cooks { moves, searched_plies }) = &solution.cooks {
            let cook =
                |(mv, plies): &(Move, u32)| json!({ "move": mv.to_string(), "plies": plies });
            fields["cooks"] = moves.iter().map(cook).collect();
            fields["cooks_searched_plies"] = json!(searched_plies);
        }
        fields.as_object_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The solution, with each defence as a variation if the limits asked for those.
    pub fn to_record(&self) -> Record {
        let mut record = Record {
            comment: self.to_text(),
            plies: plies(&self.solution.variations),
            ..Record::from_game(&self.game)
        };
        record.conclude();
        record
    }
}

fn plies(steps: &[Step]) -> Vec<Ply> {
    let ply = |step: &Step| {
        let mut ply = Ply {
            variations: step.others.iter().map(|line| plies(line)).collect(),
            ..Ply::new(step.mv)
        };
        if !step.alike.is_empty() {
            append(
                &mut ply.comment,
                &format!("The same answer also beats {}.", usi_line(&step.alike)),
            );
        }
        if step.is_abridged {
            append(&mut ply.comment, "The other defences lose no later, and are left out.");
        }
        ply
    };
    steps.iter().map(ply).collect()
}

#[cfg(test)]
mod tests {
    use taishi_search::{Control, Searcher};

    use super::*;

    #[test]
    fn a_win_is_kept_though_no_time_is_left_to_seek_its_cooks() {
        let game: Game = "l8/9/p8/P2kp4/+BK1+n5/3+b4P/1P+n6/L8/9 w".parse().unwrap();
        let (mut searcher, control) = (Searcher::new(4).unwrap(), Control::new());
        let mut prove_once = |limits: &MateLimits| {
            let solution = searcher.prove_mate(&game, limits, &control, |_| ());
            control.stop();
            solution
        };
        let limits = MateLimits { cooks: true, ..MateLimits::default() };
        let problem =
            Problem::solve(&game, &limits, &Knowledge::default(), &mut prove_once).unwrap();
        assert_eq!((problem.solution.proof, problem.solution.cooks), (Proof::Win, None));
    }
}
