//! Where a game starts, and where its tags end and its moves begin.

use std::collections::HashSet;

use super::lexer::{Lexer, Token, is_tag};
use super::move_text::{self, MoveText};
use super::san::looks_like_a_move;
use super::tags::Tags;
use crate::reading::cursor::Cursor;
use crate::text::narrow;
use crate::{ReadError, Record, append, message};

/// Whether a line can only be PGN: a tag, or a numbered move.
pub(super) fn recognises(line: &str) -> bool {
    let line = narrow(line);
    let after_number = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let rest = after_number.trim_start_matches(['.', ' ']);
    is_tag(&line)
        || (after_number != line && after_number.starts_with('.') && starts_with_a_move(rest))
}

fn starts_with_a_move(text: &str) -> bool {
    let word = text.split([' ', '\t', '{', '(', '!', '?']).next();
    word.is_some_and(looks_like_a_move)
}

fn starts_a_game(line: &str) -> bool {
    let line = line.trim_start();
    let is_only_moves = || narrow(line).split_whitespace().all(starts_with_a_move);
    recognises(line)
        || line.starts_with(['{', ';'])
        || line.starts_with("[Event")
        || (!line.is_empty() && is_only_moves())
}

pub(super) fn read_game(cursor: &mut Cursor<'_>) -> Option<Result<Record, ReadError>> {
    // Titles stand above and between games.
    while let Some(line) = cursor.next_if(|line| !starts_a_game(line)) {
        if !(line.text.trim().is_empty() || line.text.trim_start().starts_with(['%', '#'])) {
            cursor.note_title(&line);
        }
    }
    let first_line = cursor.start_game()?;
    let mut lexer = Lexer::new(cursor);
    let game = read_tags(&mut lexer, first_line).and_then(|(tags, is_bare)| {
        // A comment with no game after it is not a game.
        if is_bare && lexer.peek().is_none() {
            lexer.cursor.note(
                first_line,
                message!("stray-comment", "passed over: a comment that belongs to no game"),
            );
            return Ok(None);
        }
        MoveText::read(tags, &mut lexer).map(Some)
    });
    lexer.finish();
    if game.is_err() {
        cursor.skip_while(|line| !is_tag(line.trim_start()));
    }
    game.transpose()
}

/// All the tags are read even after a bad one, so that the rest do not start another game. It also
/// says whether there was none.
fn read_tags(lexer: &mut Lexer<'_, '_>, first_line: usize) -> Result<(Tags, bool), ReadError> {
    let (mut tags, mut names, mut first_error) = (Tags::new(), HashSet::new(), None);
    while let Some((token, line)) = lexer.next_if(|token| match token {
        // Only in the next game does one of these come twice.
        Token::Tag(name, _) => {
            !(matches!(&name[..], "Event" | "White" | "Result") && names.contains(name))
        }
        other => matches!(other, Token::Bad(_) | Token::Comment(_) | Token::Remark(_)),
    }) {
        let outcome = match token {
            Token::Tag(name, value) => {
                let outcome = tags.read(&name, value);
                names.insert(name);
                outcome
            }
            Token::Bad(cause) if cause == super::lexer::unclosed() => {
                return Err(ReadError::new(line, cause));
            }
            Token::Bad(cause) => Err(cause),
            Token::Comment(text) if lexer.is_at(move_text::is_result) => {
                lexer.put_back(Token::Comment(text), line);
                break;
            }
            Token::Comment(text) => {
                append(&mut tags.record.comment, super::annotation::introduction(&text));
                Ok(())
            }
            Token::Remark(text) => {
                append(&mut tags.record.comment, &text);
                Ok(())
            }
            _ => Ok(()),
        };
        first_error = first_error.or(outcome.err().map(|cause| ReadError::new(line, cause)));
    }
    first_error.map_or(Ok(()), Err)?;
    tags.record.start = tags.start().map_err(|cause| ReadError::new(first_line, cause))?;
    Ok((tags, names.is_empty()))
}
