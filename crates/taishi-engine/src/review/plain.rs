//! A review as text and as JSON.

use serde_json::{Value, json};
use taishi_core::Color;

use super::judgement::{Judged, Review};
use super::totals::tenths;
use crate::notation::{score_json, score_text, usi_line, usi_moves};

pub(super) fn result_line(review: &Review) -> String {
    let Some(ending) = &review.record.ending else { return "Unfinished".into() };
    let result = ending.winner.map_or("Draw".into(), |winner| format!("{winner} wins"));
    if ending.reason.is_empty() {
        result
    } else {
        format!("{result} ({})", ending.reason.replace(char::is_control, " "))
    }
}

impl Review {
    /// A table with a row for each move, then the result and how each side played.
    pub fn to_text(&self) -> String {
        let mut lines = vec![" ply  side   move      score  chance   (both for Black)".to_owned()];
        for (judged, number) in self.moves.iter().zip(1..) {
            let (mark, remark) = judged.verdict().map_or(("", String::new()), |(mark, name)| {
                let why = judged.why().map_or(String::new(), |why| format!(". {why}"));
                (mark.symbol(), format!("   {name}; better: {}{why}", usi_line(&judged.better)))
            });
            let (played, score) = (format!("{}{mark}", judged.mv), score_text(judged.score));
            lines.push(format!(
                "{number:>4}  {}  {played:<8} {score:>6}  {:>5.0}%{remark}",
                judged.mover(),
                judged.chance
            ));
        }
        lines.push(format!("\n{}", result_line(self)));
        lines.extend(Color::ALL.map(|color| self.player_line(color)));
        lines.push(self.level_line());
        lines.join("\n") + "\n\n"
    }

    /// One object, with scores and chances for Black.
    pub fn to_json(&self) -> Value {
        let one_move = |(judged, number): (&Judged, usize)| {
            json!({
                "ply": number,
                "side": judged.mover().name(),
                "move": judged.mv.to_string(),
                "score": score_json(judged.score),
                "chance": tenths(judged.chance),
                "loss": tenths(judged.loss),
                "mark": judged.verdict().map(|(_, name)| name),
                "better": usi_moves(&judged.better),
                "refutation": usi_moves(&judged.refutation),
                "cost": judged.cost.map(|cost| cost.to_string()),
            })
        };
        let ending = self.record.ending.as_ref();
        json!({
            "sfen": self.record.start.to_string(),
            "black": self.player(Color::Black),
            "white": self.player(Color::White),
            "winner": ending.and_then(|ending| ending.winner).map(Color::name),
            "reason": ending.map(|ending| &ending.reason),
            "level": self.level.level(),
            "chance": tenths(self.first_chance),
            "moves": self.moves.iter().zip(1..).map(one_move).collect::<Vec<_>>(),
        })
    }
}
