//! Writes CSV rows. Text that a spreadsheet would run as a formula is escaped.

use taishi_core::Position;
use taishi_record::Place;

use crate::io::answers::Failure;
use crate::io::origin::Origin;

pub(super) const ORIGIN_COLUMNS: &str = "file,note,game,played,winner";

pub(super) fn row(cells: impl serde::Serialize) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.serialize(cells).expect("a flat row can be written to memory");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Writes a position's SFEN. A spreadsheet would read an SFEN that starts with `+` as a formula, so such an SFEN
/// gets a leading space.
pub(super) fn sfen(position: &Position) -> String {
    let sfen = position.to_string();
    if sfen.starts_with('+') { format!(" {sfen}") } else { sfen }
}

/// Writes a user's text. A text that a spreadsheet would run as a formula gets a leading apostrophe.
fn text(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{guard}{text}")
}

/// The cells of the [`ORIGIN_COLUMNS`].
pub(super) fn origin(place: &Place, origin: &Origin) -> impl serde::Serialize {
    let in_game = origin.in_game.as_ref();
    (
        text(&place.source),
        origin.note.as_deref().map(text),
        in_game.map(|in_game| in_game.game),
        in_game.and_then(|in_game| in_game.played),
        in_game.and_then(|in_game| in_game.winner),
    )
}

/// A row in which only the error and the columns that say where it is from are filled.
pub(super) fn error_row(place: &Place, failure: &Failure, header: &str) -> String {
    let cell = |column| match column {
        "line" => place.line.to_string(),
        "error" => text(&failure.cause),
        "ply" => failure.origin.ply.map_or(String::new(), |ply| ply.to_string()),
        _ => String::new(),
    };
    let own_columns = header.split(',').take_while(|&column| column != "file");
    row((own_columns.map(cell).collect::<Vec<_>>(), origin(place, &failure.origin)))
}
