//! What the fuzz targets for records share.

use taishi_record::{Reader, Record, kif, pgn};

/// Whatever has been read can be written in each format, and read back with the same moves.
pub fn check(bytes: &[u8]) {
    let moves = |record: &Record| record.plies.iter().map(|ply| ply.mv).collect::<Vec<_>>();
    for mut record in Reader::new(bytes).records().flatten() {
        record.settle(None);
        for text in [pgn::write(&record), kif::write(&record, kif::Charset::Utf8)] {
            let again: Vec<_> = Reader::new(text.as_bytes())
                .records()
                .map(|game| moves(&game.expect(&text)))
                .collect();
            assert_eq!(again, [moves(&record)], "{text}");
        }
    }
}
