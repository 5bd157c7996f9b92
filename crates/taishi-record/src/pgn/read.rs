//! Finding where a game starts, and where its tags end and its moves begin.

use std::collections::HashSet;

use super::annotation::unless_a_diagram;
use super::lexer::{Lexer, Token, starts_with_a_tag, unclosed_comment};
use super::move_text::{self, MoveText};
use super::san::looks_like_a_move;
use super::tags::Tags;
use crate::reading::cursor::Cursor;
use crate::text::{narrow, split_digits};
use crate::{ReadError, Record, append, message};

/// A game has each of these tags only once, so a repeated tag belongs to the next game.
const ONCE_A_GAME: [&str; 3] = ["Event", "White", "Result"];

/// Whether a line can only be PGN: it starts with a tag, or with a numbered move such as `1. c4`.
pub(super) fn recognises(line: &str) -> bool {
    let line = narrow(line);
    let (number, rest) = split_digits(&line);
    let is_numbered = !number.is_empty() && rest.starts_with('.');
    starts_with_a_tag(&line)
        || (is_numbered && starts_with_a_move(rest.trim_start_matches(['.', ' '])))
}

fn starts_with_a_move(text: &str) -> bool {
    let word = text.split([' ', '\t', '{', '(', '!', '?']).next();
    word.is_some_and(looks_like_a_move)
}

/// Whether a line of a text that is known to be PGN could be a game's first.
fn starts_a_game(line: &str) -> bool {
    let line = line.trim_start();
    recognises(line)
        || line.starts_with(['{', ';'])
        || line.starts_with("[Event")
        || (!line.is_empty() && narrow(line).split_whitespace().all(starts_with_a_move))
}

pub(super) fn read_game(cursor: &mut Cursor<'_>) -> Option<Result<Record, ReadError>> {
    skip_titles(cursor);
    let first_line = cursor.start_game()?;
    let mut lexer = Lexer::new(cursor);
    let game = read_tags_and_moves(&mut lexer, first_line);
    lexer.finish();
    if game.is_err() {
        // The rest of the bad game is skipped.
        cursor.skip_while(|line| !starts_with_a_tag(line.trim_start()));
    }
    game.transpose()
}

/// Skips what people write above and between games, with a note for each line of prose.
fn skip_titles(cursor: &mut Cursor<'_>) {
    while let Some(line) = cursor.next_if(|line| !starts_a_game(line)) {
        let text = line.text.trim();
        if !text.is_empty() && !text.starts_with(['%', '#']) {
            cursor.note_title(&line);
        }
    }
}

/// Reads one game. It gives `None` if the text has only a comment left, which is no game.
fn read_tags_and_moves(
    lexer: &mut Lexer<'_, '_>,
    first_line: usize,
) -> Result<Option<Record>, ReadError> {
    let mut tags = Tags::new();
    let tag_count = read_tags(lexer, &mut tags)?;
    tags.record.start = tags.start().map_err(|cause| ReadError::new(first_line, cause))?;
    if tag_count == 0 && lexer.peek().is_none() {
        let note = message!("stray-comment", "skipped: a comment that belongs to no game");
        lexer.cursor.note(first_line, note);
        return Ok(None);
    }
    MoveText::read(tags, lexer).map(Some)
}

/// Reads the tags and the comments before the first move, and gives the number of distinct tags.
/// Reading continues after a bad tag, so that the remaining tags are not taken for another game.
fn read_tags(lexer: &mut Lexer<'_, '_>, tags: &mut Tags) -> Result<usize, ReadError> {
    let mut names = HashSet::new();
    let mut first_error = None;
    while let Some((token, line)) = lexer.next_if(|token| stands_before_the_moves(token, &names)) {
        match token {
            Token::Tag(name, value) => {
                if let Err(cause) = tags.read(&name, value) {
                    first_error.get_or_insert(ReadError::new(line, cause));
                }
                names.insert(name);
            }
            // An unclosed comment has run on to the next game. The error is returned at once, so
            // that the next game's tags are not consumed.
            Token::Bad(cause) if cause == unclosed_comment() => {
                return Err(ReadError::new(line, cause));
            }
            Token::Bad(cause) => {
                first_error.get_or_insert(ReadError::new(line, cause));
            }
            // In a game with no moves, this comment may be the reason for the result.
            Token::Comment(text) if lexer.is_at(move_text::is_result) => {
                lexer.put_back(Token::Comment(text), line);
                break;
            }
            Token::Comment(text) => append(&mut tags.record.comment, unless_a_diagram(&text)),
            Token::Remark(text) => append(&mut tags.record.comment, &text),
            Token::Open | Token::Close | Token::Word(_) => {}
        }
    }
    match first_error {
        Some(error) => Err(error),
        None => Ok(names.len()),
    }
}

/// Whether a token belongs with the tags of a game that has had the tags with these `names`.
fn stands_before_the_moves(token: &Token, names: &HashSet<String>) -> bool {
    match token {
        Token::Tag(name, _) => !(ONCE_A_GAME.contains(&name.as_str()) && names.contains(name)),
        Token::Bad(_) | Token::Comment(_) | Token::Remark(_) => true,
        Token::Open | Token::Close | Token::Word(_) => false,
    }
}
