//! The moves of a game, with their comments, variations and endings.

use std::time::Duration;

use taishi_core::{Color, Move, excerpt};

use super::header::{self, with_mover};
use super::notation::{starts_with_a_move, take_move};
use super::{ending, notes, syntax};
use crate::reading::tree::TreeBuilder;
use crate::text::narrow;
use crate::{Ending, Evaluation, Mark, Message, Record, append, message};

pub(super) struct Body {
    record: Record,
    tree: TreeBuilder,
    /// Whether the first move may show that it is the other side's turn.
    is_mover_a_guess: bool,
    /// The number of the first move: 1, or that of a position taken from a longer game.
    first_number: Option<usize>,
    /// The open line's last word, once it has had one.
    last_word: Option<String>,
    reason: Option<String>,
    /// What the user should hear about the line just read.
    pub(super) note: Option<Message>,
}

/// Whether a narrowed line is a move, a comment, a variation's heading or a summary.
pub(super) fn belongs(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with('*')
        || line.starts_with("変化")
        || line.starts_with("まで")
        || (syntax::is_ignored(line) && !line.starts_with("#KIF"))
        || syntax::is_move_line(line)
        || (syntax::take_number(line).0.is_some()
            && !super::board::is_frame(&line.replace(' ', "")))
        || ending::take_word(syntax::take_side(line).1).is_some_and(|(_, rest)| rest.is_empty())
}

impl Body {
    pub(super) fn new(record: Record, is_mover_a_guess: bool) -> Self {
        let tree = TreeBuilder::new(record.start);
        Self {
            record,
            tree,
            is_mover_a_guess,
            first_number: None,
            last_word: None,
            reason: None,
            note: None,
        }
    }

    /// Whether the open line has had its last word.
    pub(super) fn has_ended(&self) -> bool {
        self.last_word.is_some()
    }

    /// Reads a line that [`belongs`].
    pub(super) fn read(&mut self, line: &str) -> Result<(), Message> {
        let narrowed = narrow(line);
        let mut text = narrowed.trim();
        if let Some(text) = syntax::comment(line) {
            self.comment(text);
        } else if let Some(number) = text.strip_prefix("変化") {
            let number = number.trim_matches([':', ' ', '手', '目']).parse::<usize>();
            self.variation(number.map_err(|_| {
                message!("bad-move-number", "expected a move number, as in 変化：5手")
            })?)?;
        } else {
            while !syntax::is_ignored(text) {
                text = self.step(text)?.trim_start_matches([' ', '\t', ',', '、', '。']);
            }
        }
        Ok(())
    }

    /// Reads a line that does not belong, and that starts no other game.
    pub(super) fn read_stray(&mut self, line: &str) -> Result<(), Message> {
        let shown = excerpt(line.trim());
        match syntax::field(line) {
            Some((name, value)) if !name.contains(|digit: char| digit.is_numeric()) => {
                header::add_field(&mut self.record, name, value);
            }
            _ if self.last_word.is_some() => {
                self.note = Some(message!("passed-over", "passed over: {}", shown));
            }
            _ => {
                return Err(message!(
                    "not-a-move",
                    "'{}' is not a move, a comment or a variation",
                    shown
                ));
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Record {
        self.close_ending();
        self.tree.finish(&mut self.record);
        self.record
    }

    fn comment(&mut self, text: &str) {
        if let Some(reason) = text.strip_prefix(notes::REASON).filter(|_| self.has_ended()) {
            return self.reason = Some(reason.into());
        }
        let sign = if self.tree.position().side_to_move() == Color::White { 1 } else { -1 };
        if let Some(ply) = self.tree.last_ply() {
            if let Some(Ok(centipawns)) = text.strip_prefix(notes::SCORE).map(str::parse::<i32>) {
                return ply.score =
                    Some(Evaluation { centipawns: centipawns.saturating_mul(sign), depth: 0 });
            } else if let (Some(Ok(depth)), Some(score)) =
                (text.strip_prefix(notes::DEPTH).map(str::parse), &mut ply.score)
            {
                return score.depth = depth;
            } else if let Some(mark) = text.strip_prefix(notes::MARK).and_then(Mark::from_symbol) {
                return ply.mark = Some(mark);
            }
        }
        syntax::add_line(self.tree.comment(), text);
    }

    fn variation(&mut self, number: usize) -> Result<(), Message> {
        let plies_before = self.record.start.ply() as usize;
        let first =
            self.first_number.unwrap_or(if number > plies_before { plies_before + 1 } else { 1 });
        let index = number
            .checked_sub(first)
            .ok_or(message!("variation-off-line", "the variation starts before the first move"))?;
        self.close_ending();
        self.tree.close_from(index);
        match (index == self.tree.length(), self.tree.previous_move()) {
            // It takes the place of a resignation.
            (true, Some(last)) => self.tree.open_continuation(last),
            _ => self.tree.open(index),
        }
    }

    /// Reads a move or an ending from the start of a text, and gives the rest.
    fn step<'t>(&mut self, text: &'t str) -> Result<&'t str, Message> {
        if text.starts_with("まで") {
            self.summary(text);
            return Ok("");
        }
        let (number, rest) = syntax::take_number(text);
        let (side, rest) = syntax::take_side(rest);
        if let Some(number) = number.filter(|_| self.first_number.is_none()) {
            self.first_number = Some(number.saturating_sub(self.tree.length()));
        }
        if starts_with_a_move(rest) {
            return self.play(number, side, rest);
        }
        let unknown = rest
            .split([' ', '('])
            .next()
            .filter(|word| number.is_some() && ending::could_be_a_word(word));
        let Some((word, rest)) =
            ending::take_word(rest).or(unknown.map(|word| rest.split_at(word.len())))
        else {
            return Err(message!("not-a-move", "'{}' is not a move", excerpt(rest)));
        };
        self.end(word);
        Ok(take_time(rest).1)
    }

    fn play<'t>(
        &mut self,
        number: Option<usize>,
        side: Option<Color>,
        text: &'t str,
    ) -> Result<&'t str, Message> {
        let expected = self.first_number.unwrap_or(1).saturating_add(self.tree.length());
        if let Some(word) = &self.last_word {
            return Err(message!("move-after-end", "a move cannot follow '{}'", excerpt(word)));
        } else if let Some(number) = number.filter(|&number| number != expected) {
            return Err(message!(
                "wrong-number",
                "this move is numbered {}, but {} comes next",
                number,
                expected
            ));
        }
        let (mv, rest) = self.find_move(side, text)?;
        self.tree.push(mv)?;
        let marks = rest.len() - rest.trim_start_matches(['!', '?']).len();
        let (mark, (time, rest)) = (Mark::from_symbol(&rest[..marks]), take_time(&rest[marks..]));
        if let Some(ply) = self.tree.last_ply() {
            (ply.time, ply.mark) = (time, mark);
        }
        Ok(rest)
    }

    fn find_move<'t>(
        &mut self,
        side: Option<Color>,
        text: &'t str,
    ) -> Result<(Move, &'t str), Message> {
        let (position, previous) = (self.tree.position(), self.tree.previous_move());
        let mover = position.side_to_move();
        let found = match side {
            Some(side) if side != mover => Err(message!(
                "wrong-mark",
                "this move is marked as {}'s, but {} is to move",
                side,
                mover
            )),
            _ => take_move(text, &position, previous),
        };
        if std::mem::take(&mut self.is_mover_a_guess) && found.is_err() && side != Some(mover) {
            let other = with_mover(&position, !mover);
            if let Ok(found) = take_move(text, &other, None) {
                self.tree.restart(other);
                return Ok(found);
            }
        }
        found
    }

    /// The result of the open line. A variation with no move has nowhere to keep one.
    fn ending(&mut self) -> Option<&mut Option<Ending>> {
        if self.tree.is_in_variation() {
            self.tree.last_ply().map(|ply| &mut ply.ending)
        } else {
            Some(&mut self.record.ending)
        }
    }

    /// The note with the reason may stand above the summary that has the result, so it waits for this.
    fn close_ending(&mut self) {
        if let (Some(reason), Some(Some(ending))) = (self.reason.take(), self.ending()) {
            ending.reason = reason;
        }
        self.last_word = None;
    }

    /// A word that gives no result is kept as a comment.
    fn end(&mut self, word: &str) {
        let found = ending::read_word(word, self.tree.position().side_to_move());
        if ending::take_word(word).is_none() {
            self.note = Some(message!(
                "unknown-ending",
                "'{}' is no ending that is known, so it gives no result",
                excerpt(word)
            ));
        }
        match self.ending() {
            Some(ending) if found.is_some() => *ending = found,
            _ if word == ending::INTERRUPTED => {}
            _ => append(self.tree.comment(), word),
        }
        self.last_word = Some(word.into());
    }

    fn summary(&mut self, text: &str) {
        let (found, word) = ending::read_summary(text, self.tree.position().side_to_move());
        let is_news = self.last_word.is_none();
        match (found, self.ending()) {
            (Some(found), Some(Some(given))) if found.winner == given.winner => {}
            (Some(found), Some(given)) => {
                let overruled = given.replace(found);
                if overruled.is_some() {
                    self.note =
                        Some(message!("two-results", "this result overrules the one above"));
                }
            }
            (Some(_), None) if is_news => append(self.tree.comment(), word),
            (None, _) if is_news && !word.is_empty() => self.end(word),
            _ => {}
        }
        self.last_word.get_or_insert_with(|| excerpt(text));
    }
}

/// Splits off `(1:16/00:03:20)`, of which the first is the move's time, and a variation's `+`.
fn take_time(text: &str) -> (Option<Duration>, &str) {
    let read = || {
        let (times, rest) = text.trim_start().strip_prefix('(')?.split_once(')')?;
        let spent = times.split('/').next().filter(|spent| spent.contains(':'))?;
        let seconds = spent.split(':').try_fold(0_u32, |total, part| {
            total.checked_mul(60)?.checked_add(part.split('.').next()?.trim().parse().ok()?)
        })?;
        Some((Some(Duration::from_secs(seconds.into())), rest))
    };
    let (time, rest) = read().unwrap_or((None, text));
    (time, rest.trim_start().trim_start_matches('+'))
}
