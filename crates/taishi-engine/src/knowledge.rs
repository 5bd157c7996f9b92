//! What the engine knows beyond the rules. A new source of knowledge is added here, and every
//! front has it.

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

/// Where the files that options name come from.
pub trait Files {
    /// The contents of a file, and their length.
    fn open(&self, name: &str) -> io::Result<(Box<dyn Read + '_>, u64)>;

    /// The contents, or their first `limit` bytes.
    fn read(&self, name: &str, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(name)?.0.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The solved endings in a folder, or in several that are joined as in `PATH`. Without a file
    /// system there are none to open.
    fn tables(&self, folder: &str) -> Result<Tables, Error> {
        Err(Error::File { name: folder.into(), cause: io::ErrorKind::Unsupported.into() })
    }
}

/// The computer's own files.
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
        if std::path::Path::new(folder).is_dir() {
            return Ok(Tables::open(folder)?);
        }
        Ok(Tables::open_all(
            std::env::split_paths(folder).filter(|path| !path.as_os_str().is_empty()),
        )?)
    }
}

/// The network that judges positions, the opening book, and the tables of solved endings. The default
/// is what is built in. Cloning is cheap.
#[derive(Clone)]
pub struct Knowledge {
    network_name: String,
    evaluator: Evaluator,
    table_folder: String,
    tables: Tables,
    book_name: String,
    /// There is none for the built-in book, which is read only when it is wanted.
    book: Option<Arc<LoadedBook>>,
    pub(crate) memo: Option<Arc<dyn Memo>>,
}

struct LoadedBook {
    index: Index,
    faults: Vec<BookFault>,
}

impl Knowledge {
    /// Names the built-in network, book or tables.
    pub const BUILT_IN: &str = "<built-in>";
    /// Names the evaluation that plays before there is any network.
    pub const HANDWRITTEN: &str = "handwritten";
    /// No larger book is read.
    pub const MAX_BOOK_SIZE: usize = 256 << 20;

    /// With the network of this name: a file's, or one of the two above.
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

    /// With the tables in a folder, or with only those that are built in.
    pub fn with_tables(mut self, folder: &str, files: &dyn Files) -> Result<Self, Error> {
        self.tables = if is_built_in(folder) { Tables::default() } else { files.tables(folder)? };
        folder.clone_into(&mut self.table_folder);
        Ok(self)
    }

    /// With the book in a file, or the built-in one. A front should show its [bad lines](Self::book_faults).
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

    /// With a place where each analysis is kept, and looked for before it is made.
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

    /// The solved endings. A front should show their [faults](Tables::on_fault).
    pub const fn tables(&self) -> &Tables {
        &self.tables
    }

    /// The exact worth of a game to the side to move, if the tables have it.
    pub fn solve(&self, game: &Game) -> Option<Value> {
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

    pub(crate) fn teach(&self, searcher: &mut Searcher) {
        searcher.set_evaluator(self.evaluator.clone());
        searcher.set_tables(self.tables.clone());
    }

    pub(crate) fn searcher(&self, hash_megabytes: usize) -> Result<Searcher, ResourceError> {
        let mut searcher = Searcher::new(hash_megabytes)?;
        self.teach(&mut searcher);
        Ok(searcher)
    }
}

/// Something wrong in a book's file. It displays with its place and its cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{text}")]
pub struct BookFault {
    text: String,
    /// Whether it cost no move and no position.
    pub is_harmless: bool,
}

/// Gives a book's file and its length to `read`, unless it is too large.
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

/// Front-ends send `<empty>` for a text that has been cleared.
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
