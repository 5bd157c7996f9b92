//! Reading the moves of a game, with their comments and variations, up to its result.

use taishi_core::excerpt;

use super::annotation::Annotation;
use super::lexer::{Lexer, Token};
use super::result::{self, states_a_reason};
use super::san::from_san;
use super::tags::Tags;
use crate::ending::TERMINATION_TAG;
use crate::reading::tree::TreeBuilder;
use crate::text::split_digits;
use crate::{Ending, Mark, Message, ReadError, Record, append, message};

/// The ways in which programs write a null move, by which a side passes.
const NULL_MOVES: [&str; 3] = ["--", "Z0", "@@@@"];

/// Whether a token is the result of a finished game, such as `1-0`.
pub(super) fn is_result(token: &Token) -> bool {
    matches!(token, Token::Word(word) if result::from_word(word).is_some())
}

/// A game whose moves are being read. "Movetext" is the standard's name for all that follows the tags.
pub(super) struct MoveText {
    record: Record,
    /// The reason for the result, once a tag or a comment has given one.
    reason: Option<String>,
    tree: TreeBuilder,
    /// The line of each `(` that is still open.
    opened_at: Vec<usize>,
    /// The last word, if it was only a move's number. If a null move follows, this number goes into the comment with it.
    pending_number: String,
}

impl MoveText {
    /// Reads the rest of a game whose tags have been read.
    pub(super) fn read(
        Tags { record, reason, .. }: Tags,
        lexer: &mut Lexer<'_, '_>,
    ) -> Result<Record, ReadError> {
        let tree = TreeBuilder::new(record.start);
        let mut move_text =
            Self { record, reason, tree, opened_at: Vec::new(), pending_number: String::new() };
        move_text.read_to_the_result(lexer)?;
        Ok(move_text.finish())
    }

    fn finish(mut self) -> Record {
        // The standard tag `Termination` allows only a few values, so a reason from any other
        // source overrides it.
        if let Some(reason) = self.reason.or_else(|| reason_in_termination_tag(&self.record))
            && let Some(ending) = &mut self.record.ending
        {
            ending.reason = reason;
        }
        self.tree.finish(&mut self.record);
        self.record
    }

    /// Reads up to the game's result. A game without one ends at the next game's first tag.
    fn read_to_the_result(&mut self, lexer: &mut Lexer<'_, '_>) -> Result<(), ReadError> {
        while let Some((token, line)) = lexer.next_if(|token| !token.is_tag()) {
            let at_line = |cause| ReadError::new(line, cause);
            match token {
                Token::Comment(comment) => self.read_comment(&comment, lexer),
                Token::Remark(text) => append(self.tree.comment(), &text),
                Token::Open => self.open_variation(line).map_err(at_line)?,
                Token::Close => self.close_variation().map_err(at_line)?,
                Token::Word(word)
                    if word == result::UNFINISHED || result::from_word(&word).is_some() =>
                {
                    if !self.tree.is_in_variation() {
                        self.end_game(&word, line, lexer);
                        break;
                    }
                    if !self.try_to_end_variation(result::from_word(&word), lexer) {
                        append(self.tree.comment(), word.trim_matches('*'));
                    }
                }
                Token::Word(word) if is_null_move(&word) => {
                    self.read_null_move(&word, line, lexer)?;
                }
                Token::Word(word) => self.read_word(&word).map_err(at_line)?,
                Token::Bad(cause) => return Err(at_line(cause)),
                Token::Tag(..) => {}
            }
        }
        match self.opened_at.last() {
            Some(&line) => Err(unclosed_variation(line)),
            None => Ok(()),
        }
    }

    /// Opens a variation in place of the last move.
    fn open_variation(&mut self, line: usize) -> Result<(), Message> {
        // With no move yet, the index wraps to `usize::MAX`, which `open` refuses as a move that was never played.
        self.tree.open(self.tree.length().wrapping_sub(1))?;
        self.opened_at.push(line);
        Ok(())
    }

    fn close_variation(&mut self) -> Result<(), Message> {
        if self.opened_at.pop().is_none() {
            return Err(message!("unbalanced-variation", "this ')' closes no variation"));
        }
        self.tree.close();
        Ok(())
    }

    /// Gives a result, if there is one, to a variation that is about to close. Returns whether it did.
    fn try_to_end_variation(&mut self, ending: Option<Ending>, lexer: &mut Lexer<'_, '_>) -> bool {
        if ending.is_some()
            && self.tree.is_in_variation()
            && lexer.is_at(|token| *token == Token::Close)
            && let Some(last) = self.tree.last_ply()
        {
            last.ending = ending;
            return true;
        }
        false
    }

    fn read_comment(&mut self, comment: &str, lexer: &mut Lexer<'_, '_>) {
        // Taishi writes a variation's result as a comment, such as `{[%result 1-0 checkmate]}`.
        if self.try_to_end_variation(result::from_variation_command(comment), lexer) {
            return;
        }
        let is_beside_result = self.opened_at.is_empty() && lexer.is_at(is_result);
        self.annotate(comment, is_beside_result);
    }

    /// Gives the last move a comment's score, time and words. The comment that stands beside the
    /// game's result may also hold the reason for that result.
    fn annotate(&mut self, comment: &str, is_beside_result: bool) {
        let comment = comment.trim();
        let mut words = comment;
        if let Some(ply) = self.tree.last_ply() {
            let annotation = Annotation::parse(comment);
            ply.score = annotation.score.or(ply.score);
            ply.time = annotation.time.or(ply.time);
            words = annotation.text;
        }
        if is_beside_result && self.reason.is_none() {
            // After a score, a program sets the reason apart by a comma: `-1.20/9 2.0s, Black resigns`.
            let is_by_a_program = words != comment;
            let (other_words, last_phrase) = match words.rsplit_once(", ") {
                Some(parts) if is_by_a_program => parts,
                _ => ("", words),
            };
            if states_a_reason(last_phrase) {
                self.reason = Some(last_phrase.into());
                words = other_words;
            }
        }
        append(self.tree.comment(), words);
    }

    /// Reads the word that ends the game, and the comments after it on the same line.
    fn end_game(&mut self, word: &str, line: usize, lexer: &mut Lexer<'_, '_>) {
        if let Some(ending) = result::from_word(word) {
            if self.record.ending.as_ref().is_some_and(|in_tag| in_tag.winner != ending.winner) {
                let note = message!("two-results", "{} overrules the tag Result", word);
                lexer.cursor.note(line, note);
            }
            self.record.ending = Some(ending);
        }
        while let Some(comment) = lexer.comment_on_this_line() {
            self.annotate(&comment, true);
        }
    }

    /// Annotators show a threat by a variation with a null move. A record cannot hold such a move, so
    /// the rest of that variation becomes a comment. In the main line it is an error.
    fn read_null_move(
        &mut self,
        word: &str,
        line: usize,
        lexer: &mut Lexer<'_, '_>,
    ) -> Result<(), ReadError> {
        let Some(&opened_at) = self.opened_at.last() else {
            let cause = message!(
                "null-move",
                "{} is a null move, which the rules do not allow",
                excerpt(word)
            );
            return Err(ReadError::new(line, cause));
        };
        let mut words = vec![std::mem::take(&mut self.pending_number), word.to_owned()];
        words.extend(rest_of_variation_as_text(lexer, opened_at)?);
        append(self.tree.comment(), words.join(" ").trim_start());
        Ok(())
    }

    /// Reads a move's number, a move, a mark, or several of these run together as in `12.Bxh8+!?`.
    fn read_word(&mut self, whole: &str) -> Result<(), Message> {
        let word = without_number(whole);
        self.pending_number = if word.is_empty() { whole.into() } else { String::new() };
        // `$1` is a "numeric annotation glyph". Those from 1 to 6 stand for the marks.
        if let Some(Ok(code)) = word.strip_prefix('$').map(str::parse::<usize>) {
            let mark = code.checked_sub(1).and_then(|index| Mark::ALL.get(index));
            self.add_mark(mark.copied(), word);
            return Ok(());
        }
        let san = word.trim_end_matches(['!', '?']);
        let mut signs = word;
        if san.contains(char::is_alphanumeric) {
            let mv = from_san(&self.tree.position(), san)?;
            self.tree.push(mv)?;
            signs = &word[san.len()..];
        }
        self.add_mark(Mark::from_symbol(signs), signs);
        Ok(())
    }

    /// Gives the last move a mark. If the sign is not a mark, or the move already has a different
    /// mark, the sign is kept in the comment as it is `written`. This applies to signs such as `+-`
    /// and codes such as `$14`, which judge the position.
    fn add_mark(&mut self, mark: Option<Mark>, written: &str) {
        if let Some(mark) = mark
            && let Some(ply) = self.tree.last_ply()
            && ply.mark.is_none_or(|given| given == mark)
        {
            ply.mark = Some(mark);
        } else {
            append(self.tree.comment(), written.trim_matches(['.', ',']));
        }
    }
}

/// What the tag `Termination` says, in lower case, unless that is no reason at all.
fn reason_in_termination_tag(record: &Record) -> Option<String> {
    let termination = record.tag(TERMINATION_TAG)?.to_lowercase();
    match termination.as_str() {
        "normal" | "unterminated" => None,
        _ => Some(termination),
    }
}

fn unclosed_variation(opened_at: usize) -> ReadError {
    let cause = message!("unbalanced-variation", "the variation that opens here is never closed");
    ReadError::new(opened_at, cause)
}

/// Takes each token before the `)` of the current variation, as text for a comment.
fn rest_of_variation_as_text(
    lexer: &mut Lexer<'_, '_>,
    opened_at: usize,
) -> Result<Vec<String>, ReadError> {
    let mut words = Vec::new();
    let mut nesting = 0;
    while nesting > 0 || !lexer.is_at(|token| *token == Token::Close) {
        let word = match lexer.next_if(|token| !token.is_tag()) {
            Some((Token::Word(word), _)) => word,
            Some((Token::Comment(text) | Token::Remark(text), _)) => format!("({})", text.trim()),
            Some((Token::Open, _)) => {
                nesting += 1;
                "(".into()
            }
            Some((Token::Close, _)) => {
                nesting -= 1;
                ")".into()
            }
            Some((Token::Bad(cause), line)) => return Err(ReadError::new(line, cause)),
            Some((Token::Tag(..), _)) | None => return Err(unclosed_variation(opened_at)),
        };
        words.push(word);
    }
    Ok(words)
}

/// A word without the move's number that it may start with, such as `12.`, `12...`, `...` or `12`.
fn without_number(word: &str) -> &str {
    let (digits, rest) = split_digits(word);
    // XBoard writes a dot for a piece that has no letter. So only `...`, or one dot after digits, belongs to the
    // number. Any other dot starts the move.
    if let Some(after_dots) = rest.strip_prefix("...").or(rest.strip_prefix('…')) {
        after_dots
    } else if !digits.is_empty()
        && let Some(after_dot) = rest.strip_prefix('.')
    {
        after_dot
    } else if rest.is_empty() {
        ""
    } else {
        // Any digits are part of the move, as in `7g7f`.
        word
    }
}

fn is_null_move(word: &str) -> bool {
    NULL_MOVES.contains(&without_number(word).trim_end_matches(['!', '?']))
}
