#![no_main]

// Any bytes: encodings, format detection, lists of positions and match output.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| taishi_fuzz::check(
    taishi::fuzz::records(bytes).into_iter()
));
