//! Writes a review into the game's record. An earlier review in the record is replaced, and people's comments are
//! kept.

use taishi_core::Move;
use taishi_record::{Evaluation, Ply, Record, append};

use super::text::{REFUTATION, WHOSE_CHANCES};
use super::{Judgement, Lapse, Review};
use crate::notation::for_black;

const OF_WINNING_CHANCE: &str = "% of winning chance";
const MATERIAL: &str = "material";
/// The start of a line in the summary. If a review keeps deeper scores that the record already had, those scores no
/// longer show the review's depth. So the review states its depth in this line.
const OWN_DEPTH: &str = "Deeper scores are kept. The marks are from a mean depth of ";

/// Parses a line of a comment that a review wrote, such as `mistake: loses material`. Returns `None` for any other
/// text.
fn lapse_in_remark(line: &str) -> Option<Lapse> {
    let (name, loss) = line.split_once(": loses ")?;
    let is_a_chance =
        loss.strip_suffix(OF_WINNING_CHANCE).is_some_and(|percent| percent.parse::<u8>().is_ok());
    if !is_a_chance && loss != MATERIAL {
        return None;
    }
    Lapse::WORST_FIRST.into_iter().find(|lapse| lapse.name() == name)
}

/// Whether a line of a comment is a refutation that a review wrote.
fn is_refutation(line: &str) -> bool {
    let moves = line.strip_prefix(REFUTATION).and_then(|rest| rest.split(" (the move ").next());
    moves.is_some_and(|moves| moves.split(' ').all(|word| word.parse::<Move>().is_ok()))
}

/// Whether a line of a comment belongs to a review's summary of the whole game.
fn is_summary(line: &str) -> bool {
    let is_of_a_player = [": accuracy ", ", inaccuracies ", ", mistakes ", ", blunders "]
        .iter()
        .all(|part| line.contains(part));
    (is_of_a_player || line.starts_with(WHOSE_CHANCES) || line.starts_with(OWN_DEPTH))
        && line.ends_with(|last: char| last.is_ascii_digit())
}

fn remove_lines(comment: &mut String, is_ours: impl Fn(&str) -> bool) {
    *comment = comment.split('\n').filter(|line| !is_ours(line)).collect::<Vec<_>>().join("\n");
}

/// Removes an earlier review's remarks from a move's comment. The move's mark is removed too, if it matches a
/// remark.
fn remove_earlier_remarks(ply: &mut Ply) {
    let lapses: Vec<_> = ply.comment.lines().filter_map(lapse_in_remark).collect();
    if lapses.is_empty() {
        return;
    }
    if lapses.iter().any(|lapse| ply.mark == Some(lapse.mark())) {
        ply.mark = None;
    }
    remove_lines(&mut ply.comment, |line| lapse_in_remark(line).is_some() || is_refutation(line));
}

impl Review {
    /// Returns the record with scores, marks and better lines added.
    ///
    /// An existing score from a deeper search is kept. If the record already has a deeper review, that review's
    /// summary and annotations are kept too.
    pub fn annotated(&self) -> Record {
        let mut record = self.record.clone();
        let has_a_deeper_review = self.record_has_a_deeper_review();
        if !has_a_deeper_review {
            self.replace_summary(&mut record.comment);
        }
        for (ply, judgement) in record.plies.iter_mut().zip(&self.moves) {
            let is_reviewed_already = has_a_deeper_review && ply.score.is_some();
            if !is_reviewed_already {
                judgement.annotate(ply);
            }
        }
        record
    }

    fn replace_summary(&self, comment: &mut String) {
        remove_lines(comment, is_summary);
        for line in self.summary_lines() {
            append(comment, &line);
        }
        let mut pairs = self.record.plies.iter().zip(&self.moves);
        if pairs.any(|(ply, judgement)| judgement.is_shallower_than(ply)) {
            append(comment, &format!("{OWN_DEPTH}{}", self.mean_depth()));
        }
    }

    fn mean_depth(&self) -> u32 {
        let total: u32 = self.moves.iter().map(|judgement| judgement.depth).sum();
        total / self.moves.len().max(1) as u32
    }

    fn record_has_a_deeper_review(&self) -> bool {
        let comment = &self.record.comment;
        // Every review writes a summary. So scores without a summary came from the engines that played the game.
        if !comment.lines().any(is_summary) {
            return false;
        }
        let stated_depth = |line: &str| line.strip_prefix(OWN_DEPTH)?.parse::<u32>().ok();
        if let Some(depth) = comment.lines().find_map(stated_depth) {
            return depth > self.mean_depth();
        }
        let extra_depths =
            self.record.plies.iter().zip(&self.moves).filter_map(|(ply, judgement)| {
                Some(i64::from(ply.score?.depth) - i64::from(judgement.depth))
            });
        extra_depths.sum::<i64>() > 0
    }
}

impl Judgement {
    /// What the move loses, in words.
    pub(super) fn loss_in_words(&self) -> String {
        if self.is_marked_for_material() {
            MATERIAL.into()
        } else {
            format!("{:.0}{OF_WINNING_CHANCE}", self.loss)
        }
    }

    fn is_shallower_than(&self, ply: &Ply) -> bool {
        ply.score.is_some_and(|score| score.depth > self.depth)
    }

    fn annotate(&self, ply: &mut Ply) {
        if !self.is_shallower_than(ply) {
            let movers_score = for_black(self.score, self.side).one_ply_earlier();
            ply.score =
                Some(Evaluation { centipawns: movers_score.to_xboard(), depth: self.depth });
        }
        remove_earlier_remarks(ply);

        let Some(lapse) = self.lapse else { return };
        ply.mark.get_or_insert(lapse.mark());
        append(&mut ply.comment, &format!("{}: loses {}", lapse.name(), self.loss_in_words()));
        append(&mut ply.comment, &self.refutation_line().unwrap_or_default());
        // A person may have added the existing variations, so no variation is ever removed.
        if let Some(&best) = self.better.first()
            && ply.variations.iter().all(|line| line[0].mv != best)
        {
            ply.variations.push(self.better.iter().copied().map(Ply::new).collect());
        }
    }
}
