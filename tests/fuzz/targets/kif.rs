#![no_main]

// The first line settles the format, and the bytes may be in any encoding.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| taishi_fuzz::check(&[b"#KIF\n", bytes].concat()));
