//! Splitting PGN into tokens. A line that starts with `%` or `#` is for programs, and is skipped.

use crate::reading::cursor::Cursor;
use crate::reading::decoding::Line;
use crate::text::{narrow, narrow_letter, split_prefix};
use crate::{Message, message};

/// The error for a `{` that has no `}`.
pub(super) fn unclosed_comment() -> Message {
    message!("unclosed-comment", "the comment that opens here is never closed")
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// The name and the value in `[Name "value"]`.
    Tag(String, String),
    /// The text between `{` and `}`, which may run over several lines.
    Comment(String),
    /// The other kind of comment, which runs from a `;` to the end of the line. It can hold any text,
    /// braces too. Several such lines in a row make one token.
    Remark(String),
    /// The `(` that opens a variation.
    Open,
    /// The `)` that closes a variation.
    Close,
    /// Anything else, with full-width characters made ASCII: a move, its number, a mark or a
    /// result.
    Word(String),
    /// Something that is not PGN, and why not.
    Bad(Message),
}

impl Token {
    pub(super) const fn is_tag(&self) -> bool {
        matches!(self, Self::Tag(..))
    }

    pub(super) const fn is_comment(&self) -> bool {
        matches!(self, Self::Comment(_) | Self::Remark(_))
    }
}

/// The tokens of one game.
pub(super) struct Lexer<'c, 'a> {
    pub(super) cursor: &'c mut Cursor<'a>,
    line: Line,
    /// How many bytes of the line have been read.
    read: usize,
    /// Where in the line its latest token starts.
    token_start: usize,
    /// Tokens that have been looked at, each with its line, the next one last.
    ahead: Vec<(Token, usize)>,
}

/// Reads `[Name "value"]` from the start of a text, and gives the rest.
fn take_tag(text: &str) -> Option<(Token, &str)> {
    let inner = text.strip_prefix('[')?.trim_start_matches([' ', '\t']);
    let (name, rest) = split_prefix(inner, |letter| letter.is_alphanumeric() || letter == '_');
    if name.is_empty() {
        return None;
    }
    // Word processors turn quotes into curly ones, and Japanese input gives a full-width space.
    let quoted = rest.trim_start_matches([' ', '\t', '\u{3000}']).strip_prefix(['"', '“'])?;
    let (value, rest) = take_tag_value(quoted)?;
    Some((Token::Tag(name.into(), value), rest))
}

/// Reads a tag's value from after its opening quote, and gives what follows the tag's `]`.
fn take_tag_value(text: &str) -> Option<(String, &str)> {
    let mut value = String::new();
    let mut letters = text.chars();
    loop {
        let letter = letters.next()?;
        let rest = letters.as_str();
        // Many writers leave inner quotes unescaped, so only a quote before `]` ends the value.
        if matches!(letter, '"' | '”')
            && let Some(after) = rest.trim_start_matches(' ').strip_prefix(']')
        {
            return Some((value, after));
        }
        // A backslash escapes a backslash or a quote. But a value may be a path that ends in an
        // unescaped backslash. So a backslash never escapes the last quote of the line.
        if letter == '\\' && rest.starts_with(['\\', '"']) && rest.trim_end() != "\"]" {
            value.extend(letters.next());
        } else {
            value.push(letter);
        }
    }
}

pub(super) fn starts_with_a_tag(line: &str) -> bool {
    take_tag(line).is_some()
}

fn is_only_a_tag(line: &str) -> bool {
    take_tag(line).is_some_and(|(_, rest)| rest.is_empty())
}

/// Reads a token other than a comment from a text whose first letter is `first`, and gives the rest.
fn take_token(text: &str, first: char) -> (Token, &str) {
    if first == '[' {
        return take_tag(text).unwrap_or_else(|| {
            (Token::Bad(message!("bad-tag", "a tag must look like [Name \"value\"]")), "")
        });
    }
    let after_first = &text[first.len_utf8()..];
    match narrow_letter(first) {
        '(' => (Token::Open, after_first),
        ')' => (Token::Close, after_first),
        _ => {
            let rest = after_first.trim_start_matches(|letter| !ends_a_word(letter));
            (Token::Word(narrow(&text[..text.len() - rest.len()])), rest)
        }
    }
}

/// Whether a letter is a space, or starts a token of its own as the `$` in `c4$1` does.
fn ends_a_word(letter: char) -> bool {
    letter.is_whitespace() || "{[();$".contains(narrow_letter(letter))
}

impl<'c, 'a> Lexer<'c, 'a> {
    pub(super) fn new(cursor: &'c mut Cursor<'a>) -> Self {
        let line = Line { text: String::new(), number: 0 };
        Self { cursor, line, read: 0, token_start: 0, ahead: Vec::new() }
    }

    pub(super) fn peek(&mut self) -> Option<&Token> {
        if self.ahead.is_empty() {
            let token = self.scan()?;
            self.ahead.push(token);
        }
        self.ahead.last().map(|(token, _)| token)
    }

    /// Whether there is a next token, and it passes a test.
    pub(super) fn is_at(&mut self, is_wanted: impl FnOnce(&Token) -> bool) -> bool {
        self.peek().is_some_and(is_wanted)
    }

    /// The next token and its line, if `is_wanted`. Otherwise it stays to be read.
    pub(super) fn next_if(
        &mut self,
        is_wanted: impl FnOnce(&Token) -> bool,
    ) -> Option<(Token, usize)> {
        if self.is_at(is_wanted) { self.ahead.pop() } else { None }
    }

    pub(super) fn put_back(&mut self, token: Token, line: usize) {
        self.ahead.push((token, line));
    }

    /// The next token, if it is a comment that starts on the same line as the previous token.
    pub(super) fn comment_on_this_line(&mut self) -> Option<String> {
        if !self.rest().trim_start().starts_with(['{', ';']) {
            return None;
        }
        let (token, _) = self.next_if(Token::is_comment)?;
        match token {
            Token::Comment(text) | Token::Remark(text) => Some(text),
            _ => None,
        }
    }

    /// Hands back what belongs to the next game: a tag that was only looked at, or the line's rest.
    pub(super) fn finish(mut self) {
        let from = if self.ahead.is_empty() { self.read } else { self.token_start };
        self.line.text.drain(..from);
        if !self.line.text.trim().is_empty() {
            self.cursor.put_back(self.line);
        }
    }

    /// What is still to be read of the line.
    fn rest(&self) -> &str {
        &self.line.text[self.read..]
    }

    fn start_line(&mut self, line: Line) {
        self.line = line;
        self.read = 0;
        self.token_start = 0;
    }

    /// Reads the next token from the text, and gives the number of the line on which it starts.
    fn scan(&mut self) -> Option<(Token, usize)> {
        while self.rest().trim_start().is_empty() {
            self.cursor.skip_while(|line| line.starts_with(['%', '#']));
            let line = self.cursor.next_line()?;
            self.start_line(line);
        }
        self.read = self.line.text.len() - self.rest().trim_start().len();
        self.token_start = self.read;
        let number = self.line.number;
        let token = match self.rest().chars().next()? {
            ';' => self.remark(),
            '{' => self.comment(),
            first => {
                let (token, rest) = take_token(self.rest(), first);
                self.read = self.line.text.len() - rest.len();
                token
            }
        };
        Some((token, number))
    }

    /// Reads from a `;` to the end of the line, and each further line that starts with one.
    fn remark(&mut self) -> Token {
        let mut lines = Vec::new();
        loop {
            let text = &self.rest()[1..];
            lines.push(text.strip_prefix(' ').unwrap_or(text).to_owned());
            self.read = self.line.text.len();
            let Some(line) = self.cursor.next_if(|line| line.starts_with(';')) else {
                return Token::Remark(lines.join("\n"));
            };
            self.start_line(line);
        }
    }

    /// Reads from a `{` to its `}`. A tag on a line of its own is taken for the next game's, which means
    /// that the comment has lost its end.
    fn comment(&mut self) -> Token {
        let mut text = String::new();
        self.read += 1;
        loop {
            if let Some((last, _)) = self.rest().split_once('}') {
                text += last;
                self.read += last.len() + 1;
                return Token::Comment(text);
            }
            text.extend([self.rest(), "\n"]);
            self.read = self.line.text.len();
            let Some(line) = self.cursor.next_if(|line| !is_only_a_tag(line)) else {
                return Token::Bad(unclosed_comment());
            };
            self.start_line(line);
        }
    }
}
