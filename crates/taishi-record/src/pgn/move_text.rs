//! The moves of a game, with their comments and variations, up to its result.

use taishi_core::excerpt;

use super::annotation::{Annotation, states_a_reason};
use super::lexer::{Lexer, Token};
use super::san::from_san;
use super::tags::{Tags, result};
use super::variation_result;
use crate::ending::TERMINATION_TAG;
use crate::reading::tree::TreeBuilder;
use crate::{Ending, Mark, Message, ReadError, Record, append, message};

fn never_closed(line: usize) -> ReadError {
    ReadError::new(
        line,
        message!("unbalanced-variation", "the variation that opens here is never closed"),
    )
}

pub(super) fn is_result(token: &Token) -> bool {
    matches!(token, Token::Word(word) if result(word).is_some())
}

pub(super) struct MoveText {
    record: Record,
    reason: Option<String>,
    tree: TreeBuilder,
    /// The line of each `(` that is still open.
    opened_at: Vec<usize>,
    /// The last word, if it was only a move's number.
    number: String,
}

impl MoveText {
    pub(super) fn read(
        Tags { record, reason, .. }: Tags,
        lexer: &mut Lexer<'_, '_>,
    ) -> Result<Record, ReadError> {
        let tree = TreeBuilder::new(record.start);
        let mut text = Self { record, reason, tree, opened_at: Vec::new(), number: String::new() };
        text.read_to_the_result(lexer)?;
        // The standard tag has only a few words, so any other reason comes first.
        let says_why = |words: &String| !["normal", "unterminated"].contains(&words.as_str());
        let termination = text.record.tag(TERMINATION_TAG).map(str::to_lowercase).filter(says_why);
        if let (Some(ending), Some(reason)) = (&mut text.record.ending, text.reason.or(termination))
        {
            ending.reason = reason;
        }
        text.tree.finish(&mut text.record);
        Ok(text.record)
    }

    fn read_to_the_result(&mut self, lexer: &mut Lexer<'_, '_>) -> Result<(), ReadError> {
        while let Some((token, line)) = lexer.next_if(|token| !matches!(token, Token::Tag(..))) {
            let at_line = |cause| ReadError::new(line, cause);
            match token {
                Token::Comment(comment) => {
                    if !self.end_variation(variation_result::read(&comment), lexer) {
                        let is_last = self.opened_at.is_empty() && lexer.is_at(is_result);
                        self.annotate(&comment, is_last);
                    }
                }
                Token::Remark(text) => append(self.tree.comment(), &text),
                Token::Open => {
                    let last = self.tree.length().wrapping_sub(1);
                    self.tree.open(last).map_err(at_line)?;
                    self.opened_at.push(line);
                }
                Token::Close => {
                    self.opened_at.pop().ok_or_else(|| {
                        at_line(message!("unbalanced-variation", "this ')' closes no variation"))
                    })?;
                    self.tree.close();
                }
                Token::Word(word) if word == "*" || result(&word).is_some() => {
                    if !self.tree.is_in_variation() {
                        self.end(&word, line, lexer);
                        break;
                    }
                    if !self.end_variation(result(&word), lexer) {
                        append(self.tree.comment(), word.trim_matches('*'));
                    }
                }
                Token::Word(word) if is_null_move(&word) => {
                    self.keep_as_text(&word, line, lexer)?;
                }
                Token::Word(word) => self.word(&word).map_err(at_line)?,
                Token::Bad(cause) => return Err(at_line(cause)),
                Token::Tag(..) => {}
            }
        }
        self.opened_at.pop().map_or(Ok(()), |line| Err(never_closed(line)))
    }

    /// Gives a result to a variation that is about to close. Returns whether it did.
    fn end_variation(&mut self, ending: Option<Ending>, lexer: &mut Lexer<'_, '_>) -> bool {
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

    /// Programs give the reason for a result in the comment just before it.
    fn annotate(&mut self, comment: &str, is_last: bool) {
        let mut annotation = Annotation::parse(comment);
        match self.tree.last_ply() {
            Some(ply) => {
                (ply.score, ply.time) =
                    (annotation.score.or(ply.score), annotation.time.or(ply.time));
            }
            None => annotation.text = comment.trim(),
        }
        if is_last && self.reason.is_none() {
            // After a score and a time, a comma sets it apart from what else the program adds.
            let is_programs = annotation.text != comment.trim();
            let (rest, last) = annotation
                .text
                .rsplit_once(", ")
                .filter(|_| is_programs)
                .unwrap_or(("", annotation.text));
            if states_a_reason(last) {
                (self.reason, annotation.text) = (Some(last.into()), rest);
            }
        }
        append(self.tree.comment(), annotation.text);
    }

    fn end(&mut self, word: &str, line: usize, lexer: &mut Lexer<'_, '_>) {
        if let Some(found) = result(word) {
            if self.record.ending.as_ref().is_some_and(|given| given.winner != found.winner) {
                lexer
                    .cursor
                    .note(line, message!("two-results", "{} overrules the tag Result", word));
            }
            self.record.ending = Some(found);
        }
        while let Some(comment) = lexer.comment_on_this_line() {
            self.annotate(&comment, true);
        }
    }

    /// No position follows a null move, so the rest of its variation becomes a comment.
    fn keep_as_text(
        &mut self,
        word: &str,
        line: usize,
        lexer: &mut Lexer<'_, '_>,
    ) -> Result<(), ReadError> {
        let Some(&opened_at) = self.opened_at.last() else {
            return Err(ReadError::new(
                line,
                message!(
                    "null-move",
                    "{} is a null move, which the rules do not allow",
                    excerpt(word)
                ),
            ));
        };
        let (mut words, mut nesting) = (vec![std::mem::take(&mut self.number), word.to_owned()], 0);
        while nesting > 0 || !lexer.is_at(|token| *token == Token::Close) {
            words.push(match lexer.next_if(|token| !matches!(token, Token::Tag(..))) {
                Some((Token::Word(word), _)) => word,
                Some((Token::Comment(text) | Token::Remark(text), _)) => {
                    format!("({})", text.trim())
                }
                Some((bracket @ (Token::Open | Token::Close), _)) => {
                    nesting += if bracket == Token::Open { 1 } else { -1 };
                    (if bracket == Token::Open { "(" } else { ")" }).into()
                }
                Some((Token::Bad(cause), line)) => return Err(ReadError::new(line, cause)),
                _ => return Err(never_closed(opened_at)),
            });
        }
        append(self.tree.comment(), words.join(" ").trim_start());
        Ok(())
    }

    /// A move, a move number, a mark, or several of these run together.
    fn word(&mut self, whole: &str) -> Result<(), Message> {
        let word = without_number(whole);
        self.number = if word.is_empty() { whole.into() } else { String::new() };
        let code = word.strip_prefix('$').and_then(|code| code.parse::<usize>().ok());
        let san = word.trim_end_matches(['!', '?']);
        let is_a_move = code.is_none() && san.contains(char::is_alphanumeric);
        if is_a_move {
            let mv = from_san(&self.tree.position(), san)?;
            self.tree.push(mv)?;
        }
        let signs = if is_a_move { &word[san.len()..] } else { word };
        let mark = code.and_then(|code| Mark::ALL.get(code.checked_sub(1)?).copied());
        match (mark.or(Mark::from_symbol(signs)), self.tree.last_ply()) {
            (Some(mark), Some(ply)) if ply.mark.is_none_or(|given| given == mark) => {
                ply.mark = Some(mark);
            }
            // Other codes, and signs such as `+-`, judge the position.
            _ => append(self.tree.comment(), signs.trim_matches(['.', ','])),
        }
        Ok(())
    }
}

fn without_number(word: &str) -> &str {
    let after_number = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
    // After a number's one or three dots, a further one is a piece with no letter.
    let strip = |dots: &&str| {
        after_number.strip_prefix(dots).filter(|_| after_number != word || *dots != ".")
    };
    ["...", "…", "."].iter().find_map(strip).unwrap_or(if after_number.is_empty() {
        ""
    } else {
        word
    })
}

fn is_null_move(word: &str) -> bool {
    matches!(without_number(word).trim_end_matches(['!', '?']), "--" | "Z0" | "@@@@")
}
