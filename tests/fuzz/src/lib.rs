//! What the fuzz targets for records share.

use taishi_record::{ReadError, Record, kif, pgn};

/// Whatever has been read can be written in each format, and read back with the same moves.
pub fn check(records: impl Iterator<Item = Result<Record, ReadError>>) {
    let moves = |record: &Record| record.plies.iter().map(|ply| ply.mv).collect::<Vec<_>>();
    for record in records.flatten() {
        for text in [pgn::write(&record), kif::write(&record, kif::Charset::Utf8)] {
            let again: Vec<_> =
                taishi_record::read(&text).map(|game| moves(&game.expect(&text))).collect();
            assert_eq!(again, [moves(&record)], "{text}");
        }
    }
}
