//! A review written into its record. An earlier review there is replaced, and what people wrote stays.

use taishi_core::{Color, Move};
use taishi_record::{Mark, Ply, Record, append};

use super::judgement::{Judged, MARKS, REFUTATION, Review};
use crate::notation::for_black;

const REMARK_END: &str = "% of winning chance";
const MATERIAL: &str = "material";
/// A review that leaves deeper scores in place gives its own depth, which the scores cannot tell.
const OWN_DEPTH: &str = "Deeper scores are kept. The marks are from a mean depth of ";

/// The mark that goes with a line, if a review wrote it about a move.
fn remarked(line: &str) -> Option<Mark> {
    let (name, loss) = line.split_once(": loses ")?;
    let is_a_chance = loss.strip_suffix(REMARK_END).is_some_and(|it| it.parse::<u8>().is_ok());
    let known = MARKS.iter().find(|(.., known)| *known == name);
    known.filter(|_| is_a_chance || loss == MATERIAL).map(|&(_, mark, _)| mark)
}

/// Whether a review wrote a line as a move's refutation.
fn is_refutation(line: &str) -> bool {
    let moves = line.strip_prefix(REFUTATION).and_then(|rest| rest.split(" (the move ").next());
    moves.is_some_and(|moves| moves.split(' ').all(|word| word.parse::<Move>().is_ok()))
}

/// Whether a review wrote a line about the whole game.
fn is_summary(line: &str) -> bool {
    let is_of_a_player = [": accuracy ", ", inaccuracies ", ", mistakes ", ", blunders "]
        .iter()
        .all(|part| line.contains(part));
    (is_of_a_player || line.starts_with(Review::WHOSE_CHANCES) || line.starts_with(OWN_DEPTH))
        && line.ends_with(|last: char| last.is_ascii_digit())
}

fn remove_lines(comment: &mut String, is_ours: impl Fn(&str) -> bool) {
    *comment = comment.split('\n').filter(|line| !is_ours(line)).collect::<Vec<_>>().join("\n");
}

impl Review {
    /// The record with scores, marks and better lines added to what it had. A deeper score stays,
    /// and so does all that a deeper review has said.
    pub fn annotated(&self) -> Record {
        let mut record = self.record.clone();
        let keeps_earlier = self.follows_a_deeper_one();
        if !keeps_earlier {
            remove_lines(&mut record.comment, is_summary);
            for line in
                Color::ALL.map(|color| self.player_line(color)).iter().chain([&self.level_line()])
            {
                append(&mut record.comment, line);
            }
            if record.plies.iter().zip(&self.moves).any(|(ply, it)| it.is_shallower_than(ply)) {
                append(&mut record.comment, &format!("{OWN_DEPTH}{}", self.mean_depth()));
            }
        }
        for (ply, judged) in record.plies.iter_mut().zip(&self.moves) {
            if !(keeps_earlier && ply.score.is_some()) {
                judged.annotate(ply);
            }
        }
        record
    }

    fn mean_depth(&self) -> u32 {
        let total: u32 = self.moves.iter().map(|judged| judged.depth).sum();
        total / self.moves.len().max(1) as u32
    }

    /// Scores with no summary are the players' own, and no review's.
    fn follows_a_deeper_one(&self) -> bool {
        let stated_depth = |line: &str| line.strip_prefix(OWN_DEPTH)?.parse::<u32>().ok();
        if let Some(depth) = self.record.comment.lines().find_map(stated_depth) {
            return depth > self.mean_depth();
        }
        let pairs = self.record.plies.iter().zip(&self.moves);
        let lead = pairs.filter_map(|(ply, judged)| {
            Some(i64::from(ply.score?.depth) - i64::from(judged.depth))
        });
        self.record.comment.lines().any(is_summary) && lead.sum::<i64>() > 0
    }
}

impl Judged {
    /// What it loses, in words.
    pub(super) fn loss_in_words(&self) -> String {
        if self.is_marked_for_material() {
            MATERIAL.into()
        } else {
            format!("{:.0}{REMARK_END}", self.loss)
        }
    }

    fn is_shallower_than(&self, ply: &Ply) -> bool {
        ply.score.is_some_and(|score| score.depth > self.depth)
    }

    fn annotate(&self, ply: &mut Ply) {
        if !self.is_shallower_than(ply) {
            let centipawns = for_black(self.score, self.mover()).one_ply_earlier().to_xboard();
            ply.score = Some(taishi_record::Evaluation { centipawns, depth: self.depth });
        }
        ply.mark.take_if(|mark| ply.comment.lines().any(|line| remarked(line) == Some(*mark)));
        let was_remarked = ply.comment.lines().any(|line| remarked(line).is_some());
        remove_lines(&mut ply.comment, |line| {
            remarked(line).is_some() || (was_remarked && is_refutation(line))
        });

        let Some((mark, name)) = self.verdict() else { return };
        ply.mark.get_or_insert(mark);
        append(&mut ply.comment, &format!("{name}: loses {}", self.loss_in_words()));
        append(&mut ply.comment, &self.why().unwrap_or_default());
        // A variation may be somebody's own, so none is taken away.
        if self
            .better
            .first()
            .is_some_and(|&best| ply.variations.iter().all(|line| line[0].mv != best))
        {
            ply.variations.push(self.better.iter().copied().map(Ply::new).collect());
        }
    }
}
