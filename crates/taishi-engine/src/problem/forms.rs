//! Presents a solved problem as a sentence, as JSON and as a game record.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;
use taishi_core::{Game, Role};
use taishi_record::{Ply, Record, append};
use taishi_search::{Cooks, Proof, Solution, Step};

use super::Problem;
use crate::notation::usi_line;

/// Every result has the same fields, except that the two fields about cooks appear only if cooks were sought.
impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let solution = &self.solution;
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("sfen", self.position())?;
        fields.serialize_entry("result", solution.proof.name())?;
        fields.serialize_entry("plies", &solution.plies())?;
        fields.serialize_entry("pv", &solution.line)?;
        fields.serialize_entry("alternatives", &solution.alternatives)?;
        fields.serialize_entry("duals", &solution.duals)?;
        fields.serialize_entry("searched_plies", &solution.searched_plies)?;
        if let Some(Cooks { moves, searched_plies }) = &solution.cooks {
            let cooks = moves.iter().map(|(mv, plies)| json!({ "move": mv, "plies": plies }));
            fields.serialize_entry("cooks", &cooks.collect::<Vec<_>>())?;
            fields.serialize_entry("cooks_searched_plies", searched_plies)?;
        }
        fields.end()
    }
}

impl Problem {
    /// Describes the result in one sentence, with the moves in USI notation.
    pub fn to_text(&self) -> String {
        let Solution { proof, line, searched_plies, .. } = &self.solution;
        let unit = if line.len() == 1 { "ply" } else { "plies" };
        let remarks = self.remarks().join("; ");
        let remarks = if remarks.is_empty() { remarks } else { format!(" ({remarks})") };
        let win = format!("{} {unit}: {}{remarks}", line.len(), usi_line(line));
        let mover = self.position().side_to_move();
        // If the opponent has no royal (king or crown prince), it cannot be mated, so only the opponent's win is
        // sought.
        let whose = if self.position().pieces(!mover, Role::Royal).is_empty() {
            format!(" by {}, the side with no royal,", !mover)
        } else {
            String::new()
        };
        let none = format!("no mate{whose} within {searched_plies} plies");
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
            Proof::Unknown if self.solution.is_win_suspected => {
                format!("out of {} to prove the win that the search sees; {none}", self.limited_by)
            }
            Proof::Unknown => format!("out of {}; {none}", self.limited_by),
        }
    }

    fn remarks(&self) -> Vec<String> {
        let Solution { proof, searched_plies, alternatives, duals, cooks, .. } = &self.solution;
        let limited_by = self.limited_by;
        let mut remarks = Vec::new();
        match (proof, alternatives.as_deref()) {
            (Proof::Mate, Some([])) => remarks.push("no other first move wins as fast".into()),
            (Proof::Mate, Some(others)) => remarks.push(format!("also {}", usi_line(others))),
            (Proof::Mate, None) => remarks.push(format!("out of {limited_by} for the other moves")),
            (Proof::Win | Proof::Loss, _) => {
                remarks.push(format!("there is none within {searched_plies}"));
            }
            _ => {}
        }
        for dual in duals.iter().flatten() {
            remarks.push(format!("at ply {} also {}", dual.ply, usi_line(&dual.moves)));
        }
        let is_shortest = matches!(proof, Proof::Mate | Proof::Mated);
        if is_shortest && alternatives.is_some() && duals.is_none() {
            remarks.push(format!("out of {limited_by} for the later moves"));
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

    /// The solution's moves. Each defence is a variation, if the limits asked for variations.
    pub fn solution_plies(&self) -> Vec<Ply> {
        plies(&self.solution.variations)
    }

    /// Writes the solution as a record, which normally starts from the problem's position.
    ///
    /// A win may depend on the game's earlier positions, as a win by perpetual check does. In that case the record
    /// has the game's moves before the solution.
    pub fn to_record(&self) -> Record {
        let shown_game = if self.depends_on_history() {
            &self.game
        } else {
            &Game::new(*self.position(), self.game.rules())
        };
        let mut record = Record::from_game(shown_game);
        // The result in words stands at the problem's position.
        match record.plies.last_mut() {
            Some(last) => {
                last.comment = self.to_text();
                record.ending = None;
            }
            None => record.comment = self.to_text(),
        }
        record.plies.extend(self.solution_plies());
        record.conclude();
        record
    }

    /// Whether the solution may need the game's history: a repetition is near, or the solution does not end a game
    /// that starts from the problem's position.
    fn depends_on_history(&self) -> bool {
        if self.solution.line.is_empty() || self.game.moves().is_empty() {
            return false;
        }
        let mut without_history = Game::new(*self.position(), self.game.rules());
        let is_played = self.solution.line.iter().all(|&mv| without_history.play(mv).is_ok());
        self.game.is_near_repetition() || !is_played || without_history.outcome().is_none()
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
