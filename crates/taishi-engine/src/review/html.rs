//! A review as its part of a page.

use taishi_core::Color;
use taishi_report::diagram::Style;
use taishi_report::review::{Game, Head, Row};

use super::judgement::Review;
use super::plain;
use crate::notation::score_text;

impl Review {
    /// The page of a game whose `number` is 1. Each later game's HTML is added to its end.
    pub fn to_html(&self, number: usize, style: Style) -> String {
        let moves = self.moves.iter().zip(&self.record.plies).zip(1..);
        let moves = moves.map(|((judged, played), ply)| Row {
            ply,
            position: &judged.position,
            mv: judged.mv,
            score: score_text(judged.score),
            chance: judged.chance,
            severity: judged.severity,
            loss: judged.loss_in_words(),
            why: judged.why(),
            verdict: judged.verdict().map(|(_, name)| name),
            better: &judged.better,
            comment: &played.comment,
        });
        let game = Game {
            number,
            style,
            titles: Color::ALL.map(|color| self.title(color)),
            summaries: Color::ALL.map(|color| self.player_line(color)),
            result: plain::result_line(self),
            comment: &self.record.comment,
            level: self.level.level(),
            first_chance: self.first_chance,
            moves: moves.collect(),
        };
        if number == 1 { format!("{Head}{game}") } else { game.to_string() }
    }
}
