//! Renders a review as HTML.

use taishi_core::Color;
use taishi_report::diagram::Style;
use taishi_report::review::{Game, Head, Row};

use super::{Lapse, Review};
use crate::notation::score_text;

impl Review {
    /// Renders the review as HTML. If the game's `number` is 1, the text starts with the page's head. The HTML of
    /// each later game can be appended to that page.
    pub fn to_html(&self, number: usize, style: Style) -> String {
        let rows = self.moves.iter().zip(&self.record.plies).map(|(judgement, played)| Row {
            ply: judgement.ply,
            position: &judgement.position,
            mv: judgement.mv,
            score: score_text(judgement.score),
            chance: judgement.chance,
            severity: judgement.severity,
            loss: judgement.loss_in_words(),
            why: judgement.refutation_line(),
            is_a_repeat: judgement.repeats.is_some(),
            verdict: judgement.lapse.map(Lapse::name),
            better: &judgement.better,
            comment: &played.comment,
        });
        let game = Game {
            number,
            style,
            titles: Color::ALL.map(|side| self.title(side)),
            summaries: Color::ALL.map(|side| self.player_line(side)),
            result: self.result_line(),
            comment: &self.record.comment,
            level: self.level.level(),
            first_chance: self.first_chance,
            moves: rows.collect(),
        };
        if number == 1 { format!("{Head}{game}") } else { game.to_string() }
    }
}
