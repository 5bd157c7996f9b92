//! Writes CSV rows. Text that a spreadsheet would run as a formula is escaped.

use taishi_core::Position;
use taishi_record::Place;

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

/// A row in which only the header's columns `line` and `error` are filled.
pub(super) fn error_row(place: &Place, error: &str, header: &str) -> String {
    let guard = if error.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    let cell = |column| match column {
        "line" => place.line.to_string(),
        "error" => format!("{guard}{error}"),
        _ => String::new(),
    };
    row(header.trim_end().split(',').map(cell).collect::<Vec<_>>())
}
