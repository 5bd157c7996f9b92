//! A review as text: the table of moves, and the sentences that the HTML page and the annotated record also use.

use std::fmt::Write;

use taishi_core::Color;

use super::{Judgement, Marks, Review};
use crate::notation::{score_text, usi_line};

pub(super) const REFUTATION: &str = "Refutation: ";
pub(super) const WHOSE_CHANCES: &str = "Chances are those of two players at level";

impl Judgement {
    /// The refutation and the cause of the mistake, as one line of text.
    pub(super) fn refutation_line(&self) -> Option<String> {
        if self.refutation.is_empty() {
            return None;
        }
        let cause = match (self.cost, self.repeats) {
            (Some(cost), Some(ply)) => {
                format!(" (the move {cost}, the same oversight as at ply {ply})")
            }
            (None, Some(ply)) => format!(" (the move is the same oversight as at ply {ply})"),
            (Some(cost), None) => format!(" (the move {cost})"),
            (None, None) => String::new(),
        };
        Some(format!("{REFUTATION}{}{cause}", usi_line(&self.refutation)))
    }

    fn table_row(&self) -> String {
        let Self { ply, side, mv, chance, .. } = self;
        let played = format!("{mv}{}", self.lapse.map_or("", |lapse| lapse.mark().symbol()));
        let score = score_text(self.score);
        let mut row = format!("{ply:>4}  {side}  {played:<8} {score:>6}  {chance:>5.0}%");
        if let Some(lapse) = self.lapse {
            let _ = write!(row, "   {}; better: {}", lapse.name(), usi_line(&self.better));
        }
        if let Some(refutation) = self.refutation_line() {
            let _ = write!(row, ". {refutation}");
        }
        row
    }
}

impl Review {
    /// A table with a row for each move, then the result and how each side played.
    pub fn to_text(&self) -> String {
        let mut lines = vec![" ply  side   move      score  chance   (both for Black)".to_owned()];
        lines.extend(self.moves.iter().map(Judgement::table_row));
        lines.push(format!("\n{}", self.result_line()));
        lines.extend(self.summary_lines());
        lines.join("\n") + "\n\n"
    }

    pub(super) fn result_line(&self) -> String {
        self.record.ending.as_ref().map_or("Unfinished".into(), ToString::to_string)
    }

    /// A line of text for each player, and a third line that gives the skill level.
    pub(super) fn summary_lines(&self) -> [String; 3] {
        let level = format!("{WHOSE_CHANCES} {}", self.level.level());
        [self.player_line(Color::Black), self.player_line(Color::White), level]
    }

    /// The player's name with the side, or the side alone.
    pub(super) fn title(&self, side: Color) -> String {
        match self.record.players[side.index()].replace(char::is_control, " ").as_str() {
            "" => side.to_string(),
            name => format!("{name} ({side})"),
        }
    }

    pub(super) fn player_line(&self, side: Color) -> String {
        let player = [&self.black, &self.white][side.index()];
        let Marks { inaccuracies, mistakes, blunders, .. } = player.marks;
        format!(
            "{}: accuracy {}, inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}",
            self.title(side),
            player.accuracy_text()
        )
    }
}
