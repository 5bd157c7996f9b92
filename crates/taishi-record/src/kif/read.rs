//! Where one game's header ends and its moves begin, and where the next game does.

use super::body::{self, Body};
use super::header::Header;
use super::syntax;
use crate::reading::cursor::Cursor;
use crate::text::narrow;
use crate::{ReadError, Record};

/// A header shows that it is one within so many lines.
const MAX_HEADER_LINES: usize = 200;

/// A file holds one game, but files that have been joined are read too.
pub(super) fn read_game(cursor: &mut Cursor<'_>) -> Option<Result<Record, ReadError>> {
    cursor.skip_while(|line| line.trim().is_empty());
    cursor.start_game()?;
    let game = read_header(cursor).and_then(|body| read_body(cursor, body));
    if game.is_err() {
        while !is_at_header(cursor, false) && cursor.next_line().is_some() {}
    }
    Some(game)
}

/// All of it is read even after a bad line, so that the rest does not start another game.
fn read_header(cursor: &mut Cursor<'_>) -> Result<Body, ReadError> {
    let (mut header, mut first_error, mut last_line) = (Header::new(), None, cursor.game_line);
    while let Some(line) = cursor.next_if(|line| {
        let line = narrow(line);
        !(syntax::is_move_line(&line) || line.starts_with("まで") || header.is_ended_by(&line))
    }) {
        last_line = line.number;
        if syntax::is_heading(&narrow(&line.text)) {
            break;
        }
        match header.read(&line.text) {
            Ok(true) => {}
            Ok(false) => cursor.note_title(&line),
            Err(cause) => _ = first_error.get_or_insert(ReadError::new(line.number, cause)),
        }
    }
    let finished = header.finish().map_err(|cause| ReadError::new(last_line, cause));
    first_error.map_or(finished, Err).map(|(record, is_a_guess)| Body::new(record, is_a_guess))
}

fn read_body(cursor: &mut Cursor<'_>, mut body: Body) -> Result<Record, ReadError> {
    while !is_at_header(cursor, body.has_ended())
        && let Some(line) = cursor.next_line()
    {
        let read = if body::belongs(&narrow(&line.text)) { Body::read } else { Body::read_stray };
        read(&mut body, &line.text).map_err(|cause| ReadError::new(line.number, cause))?;
        body.note.take().into_iter().for_each(|note| cursor.note(line.number, note));
    }
    Ok(body.finish())
}

/// Whether the next lines lead to another game, before they lead to more of this one.
fn is_at_header(cursor: &mut Cursor<'_>, has_ended: bool) -> bool {
    let mut has_field = false;
    for distance in 0..MAX_HEADER_LINES {
        let Some(line) = cursor.look_ahead(distance) else { break };
        let line = narrow(line.text.trim_start());
        if !body::belongs(&line) {
            let starts = ["#KIF", "手合割", "|"];
            if starts.iter().any(|start| line.starts_with(start)) || syntax::is_heading(&line) {
                return true;
            }
            has_field |= syntax::field(&line).is_some();
        } else if distance == 0 || !(syntax::is_ignored(&line) || line.starts_with('*')) {
            let is_first_move = || syntax::take_number(&line).0.is_none_or(|number| number == 1);
            return (has_field || has_ended) && syntax::is_move_line(&line) && is_first_move();
        }
    }
    false
}
