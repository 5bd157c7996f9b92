//! Splitting PGN into tokens.

use crate::reading::cursor::Cursor;
use crate::reading::decoding::Line;
use crate::text::{narrow, narrow_letter};
use crate::{Message, message};

pub(super) fn unclosed() -> Message {
    message!("unclosed-comment", "the comment that opens here is never closed")
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Tag(String, String),
    /// Between braces.
    Comment(String),
    /// Lines that start with `;`. They can hold any text, braces too.
    Remark(String),
    Open,
    Close,
    Word(String),
    Bad(Message),
}

/// The tokens of one game.
pub(super) struct Lexer<'c, 'a> {
    pub(super) cursor: &'c mut Cursor<'a>,
    line: Line,
    /// How much of the line has been read, and where its last token starts.
    read: usize,
    token_start: usize,
    /// Tokens that have been looked at, each with its line, the next one last.
    ahead: Vec<(Token, usize)>,
}

/// Reads `[Name "value"]` from the start of a line, and gives its length too.
fn tag(text: &str) -> Option<(&str, String, usize)> {
    let inner = text.strip_prefix('[')?.trim_start_matches([' ', '\t']);
    let (name, rest) =
        inner.split_at(inner.find(|letter: char| !letter.is_alphanumeric() && letter != '_')?);
    let rest = rest
        .trim_start_matches([' ', '\t', '\u{3000}'])
        .strip_prefix(['"', '“'])
        .filter(|_| !name.is_empty())?;
    let mut value = String::new();
    let mut letters = rest.chars();
    loop {
        match letters.next()? {
            // A path may end in a backslash that its writer did not escape.
            '\\' if letters.as_str().starts_with(['\\', '"'])
                && !is_last_quote(letters.as_str()) =>
            {
                value.extend(letters.next());
            }
            // Many writers leave inner quotes unescaped, so only one before `]` ends the value.
            '"' | '”' if letters.as_str().trim_start_matches(' ').starts_with(']') => {
                return Some((
                    name,
                    value,
                    text.len() - letters.as_str().trim_start_matches(' ').len() + 1,
                ));
            }
            letter => value.push(letter),
        }
    }
}

fn is_last_quote(text: &str) -> bool {
    text.trim_end() == "\"]"
}

pub(super) fn is_tag(line: &str) -> bool {
    tag(line).is_some()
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

    pub(super) fn is_at(&mut self, is_wanted: impl FnOnce(&Token) -> bool) -> bool {
        self.peek().is_some_and(is_wanted)
    }

    /// The next token and its line, if `is_wanted`. Otherwise it stays to be read.
    pub(super) fn next_if(
        &mut self,
        is_wanted: impl FnOnce(&Token) -> bool,
    ) -> Option<(Token, usize)> {
        self.is_at(is_wanted).then(|| self.ahead.pop())?
    }

    pub(super) fn put_back(&mut self, token: Token, line: usize) {
        self.ahead.push((token, line));
    }

    /// The next token, if it is a comment that starts on the line of the last.
    pub(super) fn comment_on_this_line(&mut self) -> Option<String> {
        self.rest().trim_start().starts_with(['{', ';']).then_some(())?;
        match self.next_if(|token| matches!(token, Token::Comment(_) | Token::Remark(_)))?.0 {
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

    fn rest(&self) -> &str {
        &self.line.text[self.read..]
    }

    fn start_line(&mut self, line: Line) {
        (self.line, self.read, self.token_start) = (line, 0, 0);
    }

    fn scan(&mut self) -> Option<(Token, usize)> {
        while self.rest().trim_start().is_empty() {
            self.cursor.skip_while(|line| line.starts_with(['%', '#']));
            let line = self.cursor.next_line()?;
            self.start_line(line);
        }
        self.read = self.line.text.len() - self.rest().trim_start().len();
        self.token_start = self.read;
        let (number, rest) = (self.line.number, self.rest());
        let first = rest.chars().next()?;
        let (token, length) = match (first, narrow_letter(first)) {
            (';', _) => return Some((self.remark(), number)),
            ('{', _) => return Some((self.comment(), number)),
            ('[', _) => match tag(rest) {
                Some((name, value, length)) => (Token::Tag(name.into(), value), length),
                None => (
                    Token::Bad(message!("bad-tag", "a tag must look like [Name \"value\"]")),
                    rest.len(),
                ),
            },
            (_, '(') => (Token::Open, first.len_utf8()),
            (_, ')') => (Token::Close, first.len_utf8()),
            _ => {
                let ends_word = |letter: char| {
                    letter.is_whitespace() || "{[();$".contains(narrow_letter(letter))
                };
                let end = rest.char_indices().skip(1).find(|&(_, letter)| ends_word(letter));
                let length = end.map_or(rest.len(), |(end, _)| end);
                (Token::Word(narrow(&rest[..length])), length)
            }
        };
        self.read += length;
        Some((token, number))
    }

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

    /// A tag on a line of its own is the next game's, so the comment has lost its end.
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
            let is_only_a_tag =
                |line: &str| tag(line).is_some_and(|(_, _, length)| length == line.len());
            let Some(line) = self.cursor.next_if(|line| !is_only_a_tag(line)) else {
                return Token::Bad(unclosed());
            };
            self.start_line(line);
        }
    }
}
