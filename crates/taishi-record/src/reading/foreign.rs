//! Files that people mistake for records of shō shōgi. Each is refused with a message that names
//! its format.

use crate::{Message, message};

/// How each kind of compressed file starts.
const SIGNATURES: [(&str, &[u8]); 6] = [
    ("gzip", b"\x1f\x8b"),
    ("bzip2", b"BZh"),
    ("zip", b"PK\x03\x04"),
    ("xz", b"\xfd7zXZ"),
    ("Zstandard", b"\x28\xb5\x2f\xfd"),
    ("7-Zip", b"7z\xbc\xaf"),
];

/// The refusal of a file that starts with these bytes, if it is compressed.
pub(super) fn compressed(start: &[u8]) -> Option<Message> {
    let (kind, _) = SIGNATURES.iter().find(|(_, signature)| start.starts_with(signature))?;
    Some(message!("compressed", "this is a {} file. Unpack it first", kind))
}

/// The refusal of a text with this line, if the line shows a format that has no drunk elephant.
///
/// CSA is the format of computer shogi. It starts with a version such as `V2.2`, and gives the board
/// as `PI` or in rows such as `P1-KY-KE…`. JKF is a record in JSON, with the keys `header` and `moves`.
pub(super) fn of_standard_shogi(line: &str) -> Option<Message> {
    let is_csa = line.starts_with("V2") || line.starts_with("P1-") || line == "PI";
    let first_key = line.trim_start_matches(['{', ' ', '\t']);
    let is_jkf = first_key.starts_with("\"header\"")
        || (first_key.starts_with("\"moves\"") && first_key.contains("[{"));
    let format = if is_csa {
        "CSA"
    } else if is_jkf {
        "JKF"
    } else {
        return None;
    };
    Some(message!(
        "standard-shogi",
        "this is a {} file, which can only hold a standard shogi record",
        format
    ))
}
