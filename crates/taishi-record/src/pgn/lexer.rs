//! Splitting PGN into tokens.

use crate::text::{narrow, narrow_letter};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Tag(&'a str, String),
    /// Between braces.
    Comment(&'a str),
    /// Lines that start with `;`. They can hold any text, braces too.
    Remark(String),
    Open,
    Close,
    Word(String),
    Bad(&'static str),
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    /// The line on which `rest` starts.
    line: usize,
    is_at_line_start: bool,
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
        match letters.next().filter(|&letter| letter != '\n')? {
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
    text.strip_prefix("\"]")
        .is_some_and(|rest| rest.is_empty() || rest.trim_start_matches(' ').starts_with('\n'))
}

pub(super) fn is_tag(line: &str) -> bool {
    tag(line).is_some()
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, is_at_line_start: true }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        if !taken.is_empty() {
            self.is_at_line_start = taken.ends_with('\n');
        }
        taken
    }

    fn take_line(&mut self) -> &'a str {
        self.take(self.rest.find('\n').map_or(self.rest.len(), |end| end + 1))
            .trim_end_matches('\n')
    }

    /// Drops lines until one that `is_wanted`.
    pub(super) fn skip_lines_until(&mut self, is_wanted: impl Fn(&str) -> bool) {
        while self
            .rest
            .lines()
            .next()
            .is_some_and(|line| !(self.is_at_line_start && is_wanted(line.trim())))
        {
            self.take_line();
        }
    }

    fn remark(&mut self) -> Token<'a> {
        let mut lines = Vec::new();
        while self.rest.starts_with(';') {
            let line = &self.take_line()[1..];
            lines.push(line.strip_prefix(' ').unwrap_or(line));
        }
        Token::Remark(lines.join("\n"))
    }
}

impl<'a> Iterator for Lexer<'a> {
    /// A token and its line.
    type Item = (Token<'a>, usize);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            if !(self.is_at_line_start && self.rest.starts_with(['%', '#'])) {
                break;
            }
            self.take_line();
        }
        let (line, first) = (self.line, self.rest.chars().next()?);
        let (token, length) = match (first, narrow_letter(first)) {
            (';', _) => return Some((self.remark(), line)),
            ('{', _) => match self.rest.find('}') {
                Some(end) => (Token::Comment(&self.rest[1..end]), end + 1),
                None => {
                    (Token::Bad("the comment that opens here is never closed"), self.rest.len())
                }
            },
            ('[', _) => match tag(self.rest) {
                Some((name, value, length)) => (Token::Tag(name, value), length),
                None => (Token::Bad("a tag must look like [Name \"value\"]"), 1),
            },
            (_, '(') => (Token::Open, first.len_utf8()),
            (_, ')') => (Token::Close, first.len_utf8()),
            _ => {
                let ends_word = |letter: char| {
                    letter.is_whitespace() || "{[();$".contains(narrow_letter(letter))
                };
                let mut letters = self.rest.char_indices().skip(1);
                let length = letters
                    .find(|&(_, letter)| ends_word(letter))
                    .map_or(self.rest.len(), |(end, _)| end);
                (Token::Word(narrow(&self.rest[..length])), length)
            }
        };
        self.take(length);
        Some((token, line))
    }
}
