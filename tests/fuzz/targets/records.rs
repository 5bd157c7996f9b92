#![no_main]

use taishi_record::book::Book;

// Any bytes: encodings, format detection, lists of positions, match output and books.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    taishi_fuzz::check(bytes);
    if let Ok((book, _)) = Book::read(bytes) {
        let text = book.to_string();
        let (again, faults) = Book::read(text.as_bytes()).expect(&text);
        assert_eq!((again.to_string(), faults), (text, Vec::new()));
    }
});
