//! The finished parts of a long job, in a file beside its output. `docs/internals/formats.md` describes it.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, OrCannot, Result};
use crate::file::{is_locked_by_another, lock_new_file};

const HEADER: &str = "# Taishi's unfinished analysis, version 2\n";
const VERSION_1_HEADER: &str = "# Taishi's unfinished analysis, version 1\n";
/// The journal's file is not created until the job has run for this long, so a short job never
/// leaves one behind.
const WORTH_KEEPING: Duration = Duration::from_millis(300);

/// The results that a long job has finished, so that a run which is interrupted can be resumed.
///
/// Each result is one line of text, under a key that identifies the task. Threads may share a
/// journal.
pub struct Journal {
    path: PathBuf,
    /// What earlier runs have left.
    earlier: Index,
    opened: Instant,
    state: Mutex<State>,
}

/// What a journal's file held when it was opened. The lines themselves stay on the disk.
#[derive(Default)]
struct Index {
    /// For each key, the byte at which its line starts.
    offsets: HashMap<u128, u64>,
    is_version_1: bool,
}

enum State {
    /// There is no file yet, and these are the lines that it will start with.
    Unwritten(String),
    Open(File),
    /// Writing has failed, or the file has been removed.
    Closed,
}

/// Splits a whole line, `KEY TEXT`, into its key, which is in hexadecimal, and its text.
fn parse_entry(line: &str) -> Option<(u128, &str)> {
    let (key, text) = line.strip_suffix('\n')?.trim_end().split_once(' ')?;
    Some((u128::from_str_radix(key, 16).ok()?, text))
}

/// Locks a journal's file and indexes its lines. If a crash has left the last line incomplete, that
/// line is removed.
fn lock_and_index(file: &File, path: &Path) -> Result<Index> {
    let refuse = |reason| Err(Error::unsuitable("use", path, reason));
    if is_locked_by_another(file) {
        return refuse("another process is working on it");
    }
    let mut reader = BufReader::new(file);
    let mut header = Vec::new();
    reader.read_until(b'\n', &mut header).or_cannot("use", path)?;
    let is_version_1 = header == VERSION_1_HEADER.as_bytes();
    if header != HEADER.as_bytes() && !is_version_1 && !header.is_empty() {
        return refuse(
            "it is not what this version of Taishi keeps there. Move it, or choose another output",
        );
    }
    let mut offsets = HashMap::new();
    let mut offset = header.len() as u64;
    while let Some(line) = read_whole_line(&mut reader) {
        if let Some((key, _)) = parse_entry(&String::from_utf8_lossy(&line)) {
            offsets.insert(key, offset);
        }
        offset += line.len() as u64;
    }
    file.set_len(offset).or_cannot("use", path)?;
    Ok(Index { offsets, is_version_1 })
}

/// The next line with its line end, or `None` if no complete line is left.
fn read_whole_line(reader: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    reader.read_until(b'\n', &mut line).ok()?;
    line.ends_with(b"\n").then_some(line)
}

/// Opens and indexes the file that an earlier run has left, if there is one.
fn open(path: &Path) -> Result<(Index, State)> {
    match File::options().read(true).write(true).open(path) {
        Ok(file) => Ok((lock_and_index(&file, path)?, State::Open(file))),
        // The output's name may be too long to take the extension `.partial`. That is treated like
        // a missing journal.
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename) => {
            Ok((Index::default(), State::Unwritten(String::new())))
        }
        Err(error) => Err(Error::cannot("use", path, error)),
    }
}

/// Adds lines at the end of the file, after the header if the file is empty.
fn append(mut file: &File, lines: &str) -> io::Result<()> {
    let header = if file.seek(SeekFrom::End(0))? == 0 { HEADER } else { "" };
    file.write_all([header, lines].concat().as_bytes())
}

impl Journal {
    /// Opens the journal of an output, which is named like the output with `.partial` added. If the
    /// journal does not exist yet, it is created when there is something worth keeping.
    pub fn beside(output: &Path) -> Result<Self> {
        let mut path = output.as_os_str().to_owned();
        path.push(".partial");
        let path = PathBuf::from(path);
        let (earlier, state) = open(&path)?;
        Ok(Self { path, earlier, opened: Instant::now(), state: state.into() })
    }

    /// The path of the journal's own file, which need not exist.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How many lines earlier runs have left.
    pub fn earlier_entries(&self) -> usize {
        self.earlier.offsets.len()
    }

    /// Whether the file was begun in version 1, which differs only in how its keys were made.
    pub const fn is_version_1(&self) -> bool {
        self.earlier.is_version_1
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What an earlier run left under a key.
    pub fn find(&self, key: u128) -> Option<String> {
        let &offset = self.earlier.offsets.get(&key)?;
        let State::Open(file) = &mut *self.state() else { return None };
        file.seek(SeekFrom::Start(offset)).ok()?;
        let mut line = String::new();
        BufReader::new(file).read_line(&mut line).ok()?;
        parse_entry(&line).map(|(_, text)| text.into())
    }

    /// Adds a line. Only the first failure is an error: later lines are silently dropped.
    pub fn add(&self, key: u128, text: &str) -> Result<()> {
        let line = format!("{key:032x} {text}\n");
        let mut state = self.state();
        // If the writing fails, the journal stays closed.
        let before = std::mem::replace(&mut *state, State::Closed);
        *state = self.write_line(before, &line).or_cannot("write", &self.path)?;
        Ok(())
    }

    /// Adds a line in the way that a state allows, and gives the state after that.
    fn write_line(&self, state: State, line: &str) -> io::Result<State> {
        match state {
            State::Unwritten(lines) if self.opened.elapsed() < WORTH_KEEPING => {
                Ok(State::Unwritten(lines + line))
            }
            State::Unwritten(lines) => {
                let file = File::create_new(&self.path)?;
                lock_new_file(&file);
                append(&file, &(lines + line))?;
                Ok(State::Open(file))
            }
            State::Open(file) => {
                append(&file, line)?;
                Ok(State::Open(file))
            }
            State::Closed => Ok(State::Closed),
        }
    }

    /// Deletes the journal, which is not needed once the output is complete.
    pub fn remove(&self) -> Result<()> {
        let State::Open(file) = std::mem::replace(&mut *self.state(), State::Closed) else {
            return Ok(());
        };
        // Some systems cannot remove a file that is open.
        drop(file);
        std::fs::remove_file(&self.path).or_cannot("remove", &self.path)
    }
}
