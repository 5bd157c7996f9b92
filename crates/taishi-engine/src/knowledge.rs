//! What the engine knows beyond the rules: the network, the opening book and the endgame tablebase. A new source of
//! knowledge that is added here becomes available to every interface.

use std::io::{self, Read};
use std::sync::{Arc, LazyLock};

use taishi_core::{Game, Position};
use taishi_record::ReadError;
use taishi_record::book::{Fault, Index};
use taishi_search::{Evaluator, ResourceError, Searcher};
use taishi_tablebase::{Prober, Tables, Value};

use crate::Error;
use crate::memo::Memo;

static BUILT_IN_BOOK: LazyLock<Index> = LazyLock::new(|| {
    Index::read(&include_bytes!("../books/taishi.db")[..]).expect("the built-in book is valid").0
});

/// Gives the engine access to the files that its options name.
pub trait Files {
    /// Opens a file, and returns a reader with the file's length in bytes.
    fn open(&self, name: &str) -> io::Result<(Box<dyn Read + '_>, u64)>;

    /// Reads a file, up to `limit` bytes.
    fn read(&self, name: &str, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(name)?.0.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Opens the tablebase in a folder, or in several folders that are joined as in `PATH`. The default
    /// implementation, for callers with no file system, always fails.
    fn tables(&self, folder: &str) -> Result<Tables, Error> {
        Err(Error::File { name: folder.into(), cause: io::ErrorKind::Unsupported.into() })
    }
}

/// The real file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn open(&self, name: &str) -> io::Result<(Box<dyn Read + '_>, u64)> {
        let file = std::fs::metadata(name)?;
        // Reading a pipe or a terminal could block for ever.
        if !file.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        Ok((Box::new(std::fs::File::open(name)?), file.len()))
    }

    fn tables(&self, folder: &str) -> Result<Tables, Error> {
        // A single folder's name may contain the separator of `PATH`, so the whole name is tried first.
        if std::path::Path::new(folder).is_dir() {
            return Ok(Tables::open(folder)?);
        }
        Ok(Tables::open_all(
            std::env::split_paths(folder).filter(|path| !path.as_os_str().is_empty()),
        )?)
    }
}

/// The evaluation network, the opening book and the endgame tablebase. The default value uses the built-in ones.
/// Cloning is cheap.
#[derive(Clone)]
pub struct Knowledge {
    network_name: String,
    evaluator: Evaluator,
    table_folder: String,
    tables: Tables,
    book_name: String,
    /// `None` means the built-in book, which is parsed at its first use.
    book: Option<Arc<LoadedBook>>,
    /// A cache of finished searches, if the caller has given one.
    pub(crate) memo: Option<Arc<dyn Memo>>,
}

struct LoadedBook {
    index: Index,
    faults: Vec<BookFault>,
}

impl Knowledge {
    /// The name that selects the built-in network, book or tables.
    pub const BUILT_IN: &str = "<built-in>";
    /// The name that selects the handwritten evaluation, which plays the training games for the first network.
    pub const HANDWRITTEN: &str = "handwritten";
    /// The size limit for a book's file, in bytes.
    pub const MAX_BOOK_SIZE: usize = 256 << 20;

    /// Loads a network. The `name` is a file's name, [`BUILT_IN`](Self::BUILT_IN) or
    /// [`HANDWRITTEN`](Self::HANDWRITTEN).
    pub fn with_network(mut self, name: &str, files: &dyn Files) -> Result<Self, Error> {
        self.evaluator = match name {
            _ if is_built_in(name) => Evaluator::default(),
            Self::HANDWRITTEN => Evaluator::handwritten(),
            _ => {
                let bytes = files.read(name, Evaluator::MAX_FILE_SIZE);
                let bytes = bytes.map_err(|cause| Error::File { name: name.into(), cause })?;
                let loaded = Evaluator::from_bytes(&bytes);
                loaded.map_err(|cause| Error::Network { name: name.into(), cause })?
            }
        };
        name.clone_into(&mut self.network_name);
        Ok(self)
    }

    /// Opens the tablebase in a folder. The name [`BUILT_IN`](Self::BUILT_IN) selects only the built-in tables.
    pub fn with_tables(mut self, folder: &str, files: &dyn Files) -> Result<Self, Error> {
        self.tables = if is_built_in(folder) { Tables::default() } else { files.tables(folder)? };
        folder.clone_into(&mut self.table_folder);
        Ok(self)
    }

    /// Loads a book from a file, or selects the built-in book. The caller should show the user any
    /// [faults](Self::book_faults) in the file.
    pub fn with_book(mut self, name: &str, files: &dyn Files) -> Result<Self, Error> {
        self.book = if is_built_in(name) {
            None
        } else {
            let (index, faults) = read_book(name, files, |input, _| Index::read(input))?;
            Some(Arc::new(LoadedBook { index, faults }))
        };
        name.clone_into(&mut self.book_name);
        Ok(self)
    }

    /// Adds a cache of finished searches. An analysis looks in the cache before it searches, and stores its result
    /// there.
    pub fn with_memo(self, memo: Arc<dyn Memo>) -> Self {
        Self { memo: Some(memo), ..self }
    }

    /// The opening book.
    pub fn book(&self) -> &Index {
        self.book.as_ref().map_or_else(|| &*BUILT_IN_BOOK, |loaded| &loaded.index)
    }

    /// The name that the book was loaded by.
    pub fn book_name(&self) -> &str {
        &self.book_name
    }

    /// What is wrong in the book's file.
    pub fn book_faults(&self) -> &[BookFault] {
        self.book.as_ref().map_or(&[], |loaded| &loaded.faults)
    }

    /// The name that the tables were opened by.
    pub fn table_folder(&self) -> &str {
        &self.table_folder
    }

    /// The endgame tablebase. The caller should show the user its [faults](Tables::on_fault).
    pub const fn tables(&self) -> &Tables {
        &self.tables
    }

    /// Returns the exact value of a game for the side to move, if the position is in the tablebase.
    pub fn probe_tables(&self, game: &Game) -> Option<Value> {
        Prober::new(&self.tables).probe_game(game)
    }

    /// The name that the network was loaded by.
    pub fn network_name(&self) -> &str {
        &self.network_name
    }

    /// The network.
    pub const fn evaluator(&self) -> &Evaluator {
        &self.evaluator
    }

    /// The score of a position for the side to move, with no search.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.evaluator.evaluate(position)
    }

    /// Gives the network and the tablebase to a searcher.
    pub(crate) fn install_in(&self, searcher: &mut Searcher) {
        searcher.set_evaluator(self.evaluator.clone());
        searcher.set_tables(self.tables.clone());
    }

    pub(crate) fn searcher(&self, hash_megabytes: usize) -> Result<Searcher, ResourceError> {
        let mut searcher = Searcher::new(hash_megabytes)?;
        self.install_in(&mut searcher);
        Ok(searcher)
    }
}

/// A fault in a book's file. Its text gives the place and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{text}")]
pub struct BookFault {
    text: String,
    /// Whether every move and position could be read in spite of the fault.
    pub is_harmless: bool,
}

/// Opens a book's file, and calls `read` with the reader and the file's length. A file that is too large is refused.
pub(crate) fn read_book<T>(
    name: &str,
    files: &dyn Files,
    read: impl FnOnce(&mut dyn Read, u64) -> Result<(T, Vec<Fault>), ReadError>,
) -> Result<(T, Vec<BookFault>), Error> {
    let refuse = |cause: String| Error::Book { name: name.into(), cause };
    let (mut input, length) =
        files.open(name).map_err(|cause| Error::File { name: name.into(), cause })?;
    if length > Knowledge::MAX_BOOK_SIZE as u64 {
        return Err(refuse(format!("it is larger than {} MiB", Knowledge::MAX_BOOK_SIZE >> 20)));
    }
    let (book, faults) = read(&mut input, length).map_err(|error| refuse(error.to_string()))?;
    let named =
        |Fault { error, is_harmless }| BookFault { text: format!("{name}, {error}"), is_harmless };
    Ok((book, faults.into_iter().map(named).collect()))
}

/// Whether a name selects the built-in data. Front-ends send `<empty>` when the user has cleared a text option.
fn is_built_in(name: &str) -> bool {
    ["", "<empty>", Knowledge::BUILT_IN].contains(&name)
}

impl Default for Knowledge {
    fn default() -> Self {
        Self {
            network_name: Self::BUILT_IN.into(),
            evaluator: Evaluator::default(),
            table_folder: Self::BUILT_IN.into(),
            tables: Tables::default(),
            book_name: Self::BUILT_IN.into(),
            book: None,
            memo: None,
        }
    }
}
