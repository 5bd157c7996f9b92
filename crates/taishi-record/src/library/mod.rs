//! The web board's library file, which holds all of a user's games and studies as JSON.
//!
//! The board puts each [item] on a line of its own, so the file is read one item at a time:
//!
//! ```text
//! {"format":"taishi-library","version":4,"items":[
//! {"version":4,"id":"4hu0lwa1himp",…},
//! {"version":4,"id":"2ceckk9f9f06g",…}
//! ]}
//! ```

mod item;

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::codec::Codec;
use crate::reading::cursor::Cursor;
use crate::reading::decoding::Line;
use crate::{Message, ReadError, Record, Unreadable};

/// The versions that are read, of the file and of each item. No earlier version of the board wrote such a file.
/// Version 4 adds games between two people, and otherwise differs only in fields that are not read here.
const VERSIONS: RangeInclusive<u32> = 3..=4;
/// How the first line ends in the board's own layout.
const ITEMS_START: &str = "\"items\":[";
/// The last line in the board's own layout.
const ITEMS_END: &str = "]}";

pub(crate) const CODEC: Codec = Codec {
    name: "library",
    // Many other files end in `.json`, so a library is known only by its contents.
    extensions: &[],
    recognises,
    read: read_game,
    write: None,
    is_lossless: true,
};

/// Whether a text has the field that names the format.
pub(crate) fn recognises(text: &str) -> bool {
    text.split_once("\"format\"").is_some_and(|(_, rest)| {
        rest.trim_start_matches([':', ' ', '\t']).starts_with("\"taishi-library\"")
    })
}

fn read_game(cursor: &mut Cursor<'_>) -> Option<Result<Record, ReadError>> {
    if !cursor.has_read_a_game
        && let Err(error) = open(cursor)
    {
        skip_to_the_end(cursor);
        return Some(Err(error));
    }
    loop {
        cursor.skip_while(str::is_empty);
        let Some(number) = cursor.start_game() else {
            if !cursor.is_at_failure() {
                cursor.note(0, "the library is cut short, so its last games may be missing");
                note_deleted_items(cursor);
            }
            return None;
        };
        let line = cursor.next_line()?;
        if line.text.trim_start() == ITEMS_END {
            return close(cursor).err().map(Err);
        }
        match item::read(line.text.trim_end_matches(',')) {
            Ok(Some(record)) => return Some(Ok(record)),
            Ok(None) => cursor.deleted_items += 1,
            Err(cause) => {
                return Some(Err(ReadError {
                    line: number,
                    cause,
                    entry: Unreadable::LibraryItem,
                }));
            }
        }
    }
}

/// A whole file, with its items still unparsed.
#[derive(Deserialize)]
struct Library<'a> {
    version: u32,
    #[serde(borrow)]
    items: Vec<&'a RawValue>,
}

impl<'a> Library<'a> {
    /// Parses a text that starts on the file's line `first_line`.
    fn parse(text: &'a str, first_line: usize) -> Result<Self, ReadError> {
        let library: Self = serde_json::from_str(text).map_err(|error| {
            let cause = format!("the library is damaged: {}", without_place(&error));
            ReadError::new(first_line + error.line().saturating_sub(1), cause)
        })?;
        check_version(library.version).map_err(|cause| ReadError::new(first_line, cause))?;
        Ok(library)
    }
}

/// Checks the file's own fields, and leaves the cursor at lines that each hold one item.
fn open(cursor: &mut Cursor<'_>) -> Result<(), ReadError> {
    let Some(Line { mut text, number }) = cursor.next_line() else { return Ok(()) };
    if recognises(&text) && text.ends_with(ITEMS_START) {
        return Library::parse(&(text + ITEMS_END), number).map(drop);
    }
    // Another program, such as `jq`, has laid the JSON out in its own way. So the whole file is
    // parsed, and its items are put back in the board's layout, each with the number of its first line.
    while let Some(line) = cursor.next_line() {
        text.extend(["\n", &line.text]);
    }
    if let Some(failure) = cursor.failure.take() {
        return Err(failure);
    }
    let library = Library::parse(&text, number)?;
    let count_line_ends = |text: &str| text.matches('\n').count();
    let mut number = number + count_line_ends(&text);
    let mut end = text.len();
    cursor.put_back(Line { text: ITEMS_END.into(), number });
    for item in library.items.iter().rev() {
        // An item is a slice of the text, so the difference of their addresses is its offset.
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        number -= count_line_ends(&text[start..end]);
        end = start;
        cursor.put_back(Line { text: item.get().into(), number });
    }
    Ok(())
}

/// Ends the reading after the last item. It is an error if more text follows.
fn close(cursor: &mut Cursor<'_>) -> Result<(), ReadError> {
    note_deleted_items(cursor);
    cursor.skip_while(str::is_empty);
    let Some(number) = cursor.start_game() else { return Ok(()) };
    skip_to_the_end(cursor);
    Err(ReadError::new(number, "this follows the end of the library. Give it a file of its own"))
}

/// Gives up on the rest of the text, and leaves only the line that ends a library.
fn skip_to_the_end(cursor: &mut Cursor<'_>) {
    while cursor.next_line().is_some() || cursor.failure.take().is_some() {}
    cursor.put_back(Line { text: ITEMS_END.into(), number: cursor.game_line });
}

fn note_deleted_items(cursor: &mut Cursor<'_>) {
    match std::mem::take(&mut cursor.deleted_items) {
        0 => {}
        1 => cursor.note(0, "1 deleted item is skipped"),
        count => cursor.note(0, format!("{count} deleted items are skipped")),
    }
}

fn check_version(version: u32) -> Result<(), Message> {
    if VERSIONS.contains(&version) {
        return Ok(());
    }
    let (oldest, newest) = VERSIONS.into_inner();
    Err(format!(
        "it has format version {version}, and this Taishi reads only versions {oldest} to {newest}"
    )
    .into())
}

/// A parser's error without its line and column, which count from the start of the text that it
/// was given and not from the start of the file.
fn without_place(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "it is cut short".into();
    }
    let place = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().replace(&place, "")
}
