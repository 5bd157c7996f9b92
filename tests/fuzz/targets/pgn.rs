#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| taishi_fuzz::check(taishi_record::pgn::read(text)));
