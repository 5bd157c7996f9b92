//! The finished parts of a long job, in a file beside its output. `docs/internals/formats.md` describes it.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::file::cannot_write;
use crate::is_locked_by_another;

const HEADER: &str = "# Taishi's unfinished analysis, version 2\n";
const VERSION_1_HEADER: &str = "# Taishi's unfinished analysis, version 1\n";
/// A job that ends sooner than this leaves no file, however it ends.
const WORTH_KEEPING: Duration = Duration::from_millis(300);

/// Lines of text, each under a key.
pub struct Journal {
    path: PathBuf,
    /// What earlier runs have left.
    earlier: Index,
    opened: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct Index {
    /// Where each line starts.
    offsets: HashMap<u128, u64>,
    is_version_1: bool,
}

enum State {
    /// With the lines so far.
    Unwritten(String),
    Open(File),
    /// It has failed, or has been removed.
    Closed,
}

fn entry(line: &str) -> Option<(u128, &str)> {
    let (key, text) = line.strip_suffix('\n')?.trim_end().split_once(' ')?;
    Some((u128::from_str_radix(key, 16).ok()?, text))
}

/// A line that a crash has cut short is dropped.
fn index(file: &File) -> Result<Index> {
    ensure!(!is_locked_by_another(file), "another process is working on it");
    let (mut reader, mut line, mut offsets) = (BufReader::new(file), Vec::new(), HashMap::new());
    let mut offset = reader.read_until(b'\n', &mut line)? as u64;
    let is_version_1 = line == VERSION_1_HEADER.as_bytes();
    ensure!(
        line == HEADER.as_bytes() || is_version_1 || offset == 0,
        "it is not what this version of Taishi keeps there. Move it, or choose another output"
    );
    for line in std::iter::from_fn(|| {
        let mut line = Vec::new();
        reader.read_until(b'\n', &mut line).ok().filter(|_| line.ends_with(b"\n")).map(|_| line)
    }) {
        offsets.extend(entry(&String::from_utf8_lossy(&line)).map(|(key, _)| (key, offset)));
        offset += line.len() as u64;
    }
    file.set_len(offset)?;
    Ok(Index { offsets, is_version_1 })
}

fn append(mut file: &File, lines: &str) -> io::Result<()> {
    let header = if file.seek(SeekFrom::End(0))? == 0 { HEADER } else { "" };
    file.write_all([header, lines].concat().as_bytes())
}

impl Journal {
    /// Opens that of an output, which is its name with `.partial` added.
    pub fn beside(output: &Path) -> Result<Self> {
        let mut path = output.as_os_str().to_owned();
        path.push(".partial");
        let path = PathBuf::from(path);
        let open = || match File::options().read(true).write(true).open(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename) =>
            {
                Ok((Index::default(), State::Unwritten(String::new())))
            }
            Err(error) => Err(error.into()),
            Ok(file) => index(&file).map(|earlier| (earlier, State::Open(file))),
        };
        let (earlier, state) = open().with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Self { path, earlier, opened: Instant::now(), state: state.into() })
    }

    /// The file's name.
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
        let (&offset, mut line) = (self.earlier.offsets.get(&key)?, String::new());
        let State::Open(file) = &mut *self.state() else { return None };
        file.seek(SeekFrom::Start(offset)).ok()?;
        BufReader::new(file).read_line(&mut line).ok()?;
        entry(&line).map(|(_, text)| text.into())
    }

    /// Adds a line. After one failure it keeps no more, and says nothing.
    pub fn add(&self, key: u128, text: &str) -> Result<()> {
        let (mut state, line) = (self.state(), format!("{key:032x} {text}\n"));
        let written = match std::mem::replace(&mut *state, State::Closed) {
            State::Unwritten(lines) if self.opened.elapsed() < WORTH_KEEPING => {
                Ok(State::Unwritten(lines + &line))
            }
            State::Unwritten(lines) => File::create_new(&self.path).and_then(|file| {
                // The file is new, so this only takes the lock.
                is_locked_by_another(&file);
                append(&file, &(lines + &line)).map(|()| State::Open(file))
            }),
            State::Open(file) => append(&file, &line).map(|()| State::Open(file)),
            State::Closed => Ok(State::Closed),
        };
        *state = written.with_context(|| cannot_write(&self.path))?;
        Ok(())
    }

    /// For when the output is whole.
    pub fn remove(&self) -> Result<()> {
        let State::Open(file) = std::mem::replace(&mut *self.state(), State::Closed) else {
            return Ok(());
        };
        drop(file);
        std::fs::remove_file(&self.path)
            .with_context(|| format!("cannot remove {}", self.path.display()))
    }
}
