#![no_main]

use taishi_record::book::Book;

// Any bytes: encodings, format detection, lists of positions, match output and books.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    taishi_fuzz::check(taishi::fuzz::records(bytes).into_iter());
    if let Ok((book, _)) = Book::read(bytes) {
        assert_eq!(Book::read(book.to_string().as_bytes()), Ok((book, Vec::new())));
    }
});
