//! Reading all that stands below the header: the moves, with their comments, variations and endings.
//!
//! The main line comes first, whole and with its ending. Each variation follows under a heading that
//! gives the number of the move which it replaces.

use taishi_core::{Color, Move, excerpt};

use super::header::{Start, with_mover};
use super::notation::take_move;
use super::written::starts_with_a_move;
use super::{board, ending, fields, notes, syntax, time};
use crate::reading::tree::TreeBuilder;
use crate::text::{narrow, split_prefix};
use crate::{Ending, Mark, Message, Record, append, message};

/// What may stand between the moves on one line, with the Japanese comma and full stop.
const MOVE_SEPARATORS: [char; 5] = [' ', '\t', ',', '、', '。'];

/// A game whose moves are being read.
pub(super) struct Body {
    record: Record,
    tree: TreeBuilder,
    /// Whether the header did not say who moves first, so that the first move may correct our guess.
    is_mover_a_guess: bool,
    /// The number of the first move: 1, or that of a position taken from a longer game.
    first_number: Option<usize>,
    /// The word or the summary that has ended the current line of play, if one has.
    ended_by: Option<String>,
    /// The reason for the result, from a comment that Taishi wrote, until [`Self::close_ending`] uses it.
    noted_reason: Option<String>,
    /// A warning for the user about the line of text just read.
    warning: Option<Message>,
}

/// Whether a line, with its full-width characters made ASCII by `narrow`, is of a kind
/// that stands below the header: a move, an ending, a comment,
/// a variation's heading, a summary, or a line that is ignored.
pub(super) fn is_body_line(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with('*')
        || line.starts_with(syntax::VARIATION)
        || line.starts_with(syntax::SUMMARY)
        || (syntax::is_ignored(line) && !line.starts_with(syntax::SIGNATURE))
        || syntax::is_move_line(line)
        || is_numbered(line)
        || is_only_an_ending(line)
}

/// Whether a line starts with a move's number, whatever follows. A diagram's `9 8 7 …` is no such line.
fn is_numbered(line: &str) -> bool {
    let (number, _) = syntax::take_number(line);
    number.is_some() && !board::is_frame(&line.replace(' ', ""))
}

/// Whether a line is an ending with no number, such as `投了` or `△投了`.
fn is_only_an_ending(line: &str) -> bool {
    let (_, rest) = syntax::take_side(line);
    ending::take_word(rest).is_some_and(|(_, after)| after.is_empty())
}

/// Takes what could be another program's word for an ending, which runs up to a space or a time.
fn take_unknown_ending(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = split_prefix(text, |letter| !matches!(letter, ' ' | '('));
    ending::could_be_a_word(word).then_some((word, rest))
}

impl Body {
    pub(super) fn new(Start { record, is_mover_a_guess }: Start) -> Self {
        let tree = TreeBuilder::new(record.start);
        Self {
            record,
            tree,
            is_mover_a_guess,
            first_number: None,
            ended_by: None,
            noted_reason: None,
            warning: None,
        }
    }

    /// Whether the current line of play has had its ending, so that no move can follow.
    pub(super) fn has_ended(&self) -> bool {
        self.ended_by.is_some()
    }

    /// Takes the warning about the line of text just read, if there is one.
    pub(super) fn take_warning(&mut self) -> Option<Message> {
        self.warning.take()
    }

    /// Reads a line of text that starts no other game.
    pub(super) fn read(&mut self, line: &str) -> Result<(), Message> {
        let narrowed = narrow(line);
        let mut text = narrowed.trim();
        if !is_body_line(&narrowed) {
            self.read_stray_line(line)?;
        } else if let Some(comment) = syntax::comment(line) {
            self.read_comment(comment);
        } else if let Some(heading) = text.strip_prefix(syntax::VARIATION) {
            // 手 and 手目 are the counters that follow a move's number.
            let Ok(number) = heading.trim_matches([':', ' ', '手', '目']).parse() else {
                return Err(message!("bad-move-number", "expected a move number, as in 変化：5手"));
            };
            self.open_variation(number)?;
        } else {
            // An empty remainder counts as an ignored line, and so ends the loop.
            while !syntax::is_ignored(text) {
                text = self.take_move_or_ending(text)?.trim_start_matches(MOVE_SEPARATORS);
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Record {
        self.close_ending();
        self.tree.finish(&mut self.record);
        self.record
    }

    /// Reads a line that does not [belong](belongs) here. A header field is kept even though it
    /// comes late, and prose after the ending is skipped. Anything else may be a mistyped move, and
    /// so is an error.
    fn read_stray_line(&mut self, line: &str) -> Result<(), Message> {
        let shown = excerpt(line.trim());
        if let Some((name, value)) = syntax::field(line)
            && !name.contains(char::is_numeric)
        {
            fields::add(&mut self.record, name, value);
        } else if self.has_ended() {
            self.warning = Some(message!("passed-over", "skipped: {}", shown));
        } else {
            return Err(message!(
                "not-a-move",
                "'{}' is not a move, a comment or a variation",
                shown
            ));
        }
        Ok(())
    }

    /// Reads one line of a comment, which is either one of our [`notes`] or a person's words.
    fn read_comment(&mut self, text: &str) {
        if self.has_ended()
            && let Some(reason) = text.strip_prefix(notes::REASON)
        {
            self.noted_reason = Some(reason.into());
            return;
        }
        let last_mover = !self.tree.position().side_to_move();
        if let Some(ply) = self.tree.last_ply()
            && notes::read_into(ply, last_mover, text)
        {
            return;
        }
        syntax::add_comment_line(self.tree.comment(), text);
    }

    /// Starts the variation that replaces the move with this number, in the latest line of play that has such a move.
    fn open_variation(&mut self, number: usize) -> Result<(), Message> {
        // If the moves have no numbers, we guess whether the heading's number includes the plies that were played
        // before the record's start position.
        let plies_before = self.record.start.ply() as usize;
        let likely_first = if number > plies_before { plies_before + 1 } else { 1 };
        let Some(index) = number.checked_sub(self.first_number.unwrap_or(likely_first)) else {
            return Err(message!(
                "variation-off-line",
                "the variation starts before the first move"
            ));
        };
        self.close_ending();
        self.tree.close_from(index);
        match self.tree.previous_move() {
            // The variation replaces an ending such as a resignation, and so plays on from there.
            Some(last) if index == self.tree.length() => self.tree.open_continuation(last),
            _ => self.tree.open(index),
        }
    }

    /// Reads a move, an ending or a summary from the start of a narrowed text, and gives the rest.
    fn take_move_or_ending<'t>(&mut self, text: &'t str) -> Result<&'t str, Message> {
        if text.starts_with(syntax::SUMMARY) {
            self.read_summary(text);
            return Ok("");
        }
        let (number, rest) = syntax::take_number(text);
        let (side, rest) = syntax::take_side(rest);
        if let Some(number) = number {
            self.first_number.get_or_insert(number.saturating_sub(self.tree.length()));
        }
        if starts_with_a_move(rest) {
            self.check_that_a_move_may_come(number)?;
            return self.play(side, rest);
        }
        let ending = match ending::take_word(rest) {
            Some(known) => Some(known),
            None if number.is_some() => take_unknown_ending(rest),
            None => None,
        };
        let Some((word, rest)) = ending else {
            return Err(message!("not-a-move", "'{}' is not a move", excerpt(rest)));
        };
        self.end_with(word);
        let (_, rest) = time::take(rest);
        Ok(rest)
    }

    fn check_that_a_move_may_come(&self, number: Option<usize>) -> Result<(), Message> {
        if let Some(word) = &self.ended_by {
            return Err(message!("move-after-end", "a move cannot follow '{}'", excerpt(word)));
        }
        let expected = self.first_number.unwrap_or(1).saturating_add(self.tree.length());
        if let Some(number) = number
            && number != expected
        {
            return Err(message!(
                "wrong-number",
                "this move is numbered {}, but {} comes next",
                number,
                expected
            ));
        }
        Ok(())
    }

    /// Plays the move that a text starts with, notes its mark and its time, and gives the rest.
    /// `side` is the colour of the ▲ or △ before it, if it had one.
    fn play<'t>(&mut self, side: Option<Color>, text: &'t str) -> Result<&'t str, Message> {
        let (mv, rest) = self.find_move(side, text)?;
        self.tree.push(mv)?;
        let (signs, rest) = split_prefix(rest, |letter| matches!(letter, '!' | '?'));
        let (time, rest) = time::take(rest);
        if let Some(ply) = self.tree.last_ply() {
            ply.time = time;
            ply.mark = Mark::from_symbol(signs);
        }
        Ok(rest)
    }

    fn find_move<'t>(
        &mut self,
        side: Option<Color>,
        text: &'t str,
    ) -> Result<(Move, &'t str), Message> {
        let position = self.tree.position();
        let mover = position.side_to_move();
        let found = match side {
            Some(side) if side != mover => Err(message!(
                "wrong-mark",
                "this move is marked as {}'s, but {} is to move",
                side,
                mover
            )),
            _ => take_move(text, &position, self.tree.previous_move()),
        };
        // If the header did not say whose turn it is, a first move that fails is tried for the other side.
        let is_mover_a_guess = std::mem::take(&mut self.is_mover_a_guess);
        if is_mover_a_guess && found.is_err() && side != Some(mover) {
            let other_to_move = with_mover(&position, !mover);
            if let Ok(found) = take_move(text, &other_to_move, None) {
                self.tree.restart(other_to_move);
                return Ok(found);
            }
        }
        found
    }

    /// Where the result of the current line of play is kept. A variation with no move has nowhere
    /// to keep one.
    fn ending_slot(&mut self) -> Option<&mut Option<Ending>> {
        if self.tree.is_in_variation() {
            self.tree.last_ply().map(|ply| &mut ply.ending)
        } else {
            Some(&mut self.record.ending)
        }
    }

    /// Gives the result of the current line of play the reason from Taishi's comment, and clears `ended_by` for the
    /// next line. This waits until the line is complete, because that comment may come before the result.
    fn close_ending(&mut self) {
        if let Some(reason) = self.noted_reason.take()
            && let Some(Some(ending)) = self.ending_slot()
        {
            ending.reason = reason;
        }
        self.ended_by = None;
    }

    /// Ends the current line of play with a word such as 投了 (resignation). A word that gives no
    /// result is kept as a comment, unless it only says that the game was interrupted.
    fn end_with(&mut self, word: &str) {
        if ending::take_word(word).is_none() {
            self.warning = Some(message!(
                "unknown-ending",
                "'{}' is no ending that is known, so it gives no result",
                excerpt(word)
            ));
        }
        if let Some(result) = ending::read_word(word, self.tree.position().side_to_move())
            && let Some(slot) = self.ending_slot()
        {
            *slot = Some(result);
        } else if word != ending::INTERRUPTED {
            append(self.tree.comment(), word);
        }
        self.ended_by = Some(word.into());
    }

    /// Reads a summary such as `まで77手で先手の勝ち`. It usually repeats the ending above it, but it
    /// may stand alone, and it overrides the ending if the two name different winners.
    fn read_summary(&mut self, text: &str) {
        let words = ending::words_of_summary(text);
        let stands_alone = !self.has_ended();
        match ending::read_summary(words, self.tree.position().side_to_move()) {
            Some(result) => match self.ending_slot() {
                Some(Some(given)) if given.winner == result.winner => {}
                Some(Some(given)) => {
                    *given = result;
                    self.warning =
                        Some(message!("two-results", "this result overrules the one above"));
                }
                Some(empty_slot) => *empty_slot = Some(result),
                None if stands_alone => append(self.tree.comment(), words),
                None => {}
            },
            None if stands_alone && !words.is_empty() => self.end_with(words),
            None => {}
        }
        self.ended_by.get_or_insert_with(|| excerpt(text));
    }
}
