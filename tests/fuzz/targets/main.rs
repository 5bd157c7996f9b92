//! Every fuzz target in one program, which `FUZZ_TARGET` tells what to fuzz.
#![no_main]

mod stored;
mod text;

use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::Unstructured;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET names a target"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match TARGET.as_str() {
    "sfen" => text::position(&String::from_utf8_lossy(bytes)),
    "usi" => taishi::fuzz::usi(bytes),
    "uci" => taishi::fuzz::uci(bytes),
    "xboard" => taishi::fuzz::xboard(bytes),
    // The first line settles the format, and the bytes may be in any encoding.
    "kif" => text::games(&[b"#KIF\n", bytes].concat()),
    "pgn" => text::games(&[b"[Round \"1\"]\n", bytes].concat()),
    "records" => text::games(bytes),
    "book" => text::book(bytes),
    "stored" => Unstructured::new(bytes).arbitrary().into_iter().for_each(stored::file),
    other => panic!("there is no target {other}"),
});
