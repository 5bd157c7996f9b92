//! Finding where one game's header ends and its moves begin, and where the next game begins.

use super::body::{self, Body};
use super::header::{Header, HeaderLine, Start};
use super::{fields, syntax};
use crate::reading::cursor::Cursor;
use crate::text::narrow;
use crate::{ReadError, Record};

/// How far we look ahead to see whether the next lines are another game's header.
const MAX_HEADER_LINES: usize = 200;

/// Reads the next game. A KIF file holds only one game, but files that have been joined are read
/// too.
pub(super) fn read_game(cursor: &mut Cursor<'_>) -> Option<Result<Record, ReadError>> {
    cursor.skip_while(|line| line.trim().is_empty());
    cursor.start_game()?;
    let game = read_header(cursor).and_then(|start| read_body(cursor, Body::new(start)));
    if game.is_err() {
        // The rest of the bad game is skipped.
        while !is_at_header(cursor, false) && cursor.next_line().is_some() {}
    }
    Some(game)
}

/// Reads up to the first move. Reading continues after a bad line, so that the rest of the header
/// is not taken for another game.
fn read_header(cursor: &mut Cursor<'_>) -> Result<Start, ReadError> {
    let mut header = Header::new();
    let mut first_error = None;
    let mut last_line = cursor.game_line;
    while let Some(line) = cursor.next_if(|line| !ends_header(&header, &narrow(line))) {
        last_line = line.number;
        if syntax::is_moves_heading(&narrow(&line.text)) {
            break;
        }
        match header.read(&line.text) {
            Ok(HeaderLine::Understood) => {}
            Ok(HeaderLine::Prose) => cursor.note_title(&line),
            Err(cause) => {
                first_error.get_or_insert(ReadError::new(line.number, cause));
            }
        }
    }
    if let Some(error) = first_error {
        return Err(error);
    }
    header.finish().map_err(|cause| ReadError::new(last_line, cause))
}

/// Whether a narrowed line is the first one after a header that has no heading of the moves.
fn ends_header(header: &Header, line: &str) -> bool {
    syntax::is_move_line(line) || line.starts_with(syntax::SUMMARY) || header.is_ended_by(line)
}

fn read_body(cursor: &mut Cursor<'_>, mut body: Body) -> Result<Record, ReadError> {
    while !is_at_header(cursor, body.has_ended())
        && let Some(line) = cursor.next_line()
    {
        body.read(&line.text).map_err(|cause| ReadError::new(line.number, cause))?;
        if let Some(warning) = body.take_warning() {
            cursor.note(line.number, warning);
        }
    }
    Ok(body.finish())
}

/// Whether the next lines start another game, and are not more of the game that is being read.
///
/// A field alone does not settle this, since some programs write fields below the moves. So we look
/// past fields and comments, for a line that only a header has, or for a first move.
fn is_at_header(cursor: &mut Cursor<'_>, game_has_ended: bool) -> bool {
    let mut has_field = false;
    for distance in 0..MAX_HEADER_LINES {
        let Some(line) = cursor.look_ahead(distance) else { break };
        let line = narrow(line.text.trim_start());
        if !body::is_body_line(&line) {
            if is_only_found_in_headers(&line) {
                return true;
            }
            has_field |= syntax::field(&line).is_some();
            continue;
        }
        // Blank lines and comments may stand within a header, but do not start one.
        let may_be_within_header =
            distance > 0 && (syntax::is_ignored(&line) || line.starts_with('*'));
        if !may_be_within_header {
            return (has_field || game_has_ended) && could_be_a_first_move(&line);
        }
    }
    false
}

/// Whether a line is a file's first, a handicap, a row of a diagram or the heading of the moves.
fn is_only_found_in_headers(line: &str) -> bool {
    [syntax::SIGNATURE, fields::HANDICAP, "|"].iter().any(|start| line.starts_with(start))
        || syntax::is_moves_heading(line)
}

fn could_be_a_first_move(line: &str) -> bool {
    let (number, _) = syntax::take_number(line);
    matches!(number, None | Some(1)) && syntax::is_move_line(line)
}
