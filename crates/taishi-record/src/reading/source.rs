//! Where games come from: a file, a folder, standard input, or a position given as a text.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::{Format, ReadError, Reader, Record, selfplay};

/// The files of a match's folder.
pub const MATCH_SETTINGS: &str = "match.json";
pub const MATCH_GAMES: &str = "games.jsonl";
pub const MATCH_PGN: &str = "games.pgn";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    File(PathBuf),
    Stdin,
    /// Such as a position that is given in place of a file's name.
    Bytes(Vec<u8>),
    /// A record in a match's folder that is not the match's own. It is often a copy of some of the match's games,
    /// so it is only named in a note.
    BesideAMatch(PathBuf),
}

/// Where an entry came from. Line 0 is the source as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub source: String,
    pub line: usize,
}

impl Place {
    /// A cause that is about the whole source names it itself.
    pub fn describe(&self, cause: &str) -> String {
        match self.line {
            0 => cause.into(),
            line => format!("{}, line {line}: {cause}", self.source),
        }
    }
}

/// What reading a source brings, in its order.
#[derive(Debug)]
pub enum Found {
    /// With the format, if it is a text's.
    Game(Place, Box<Record>, Option<Format>),
    /// A game or a source that cannot be read, and why.
    Bad(Place, String),
    /// Something that was passed over, such as a title, with its place.
    Note(String),
}

/// The end of a file's name, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file starts as one of self-play games does.
pub fn is_self_play(path: &Path) -> bool {
    let mut start = [0; selfplay::MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *selfplay::MAGIC
}

/// Checkpoints end in `.bin` too.
fn is_record(file: &Path) -> bool {
    Format::named(&extension(file)).is_some() || (extension(file) == "bin" && is_self_play(file))
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn is_a_matchs_own(file: &Path) -> bool {
    [MATCH_GAMES, MATCH_PGN].iter().any(|name| file.ends_with(name))
        && file.with_file_name(MATCH_SETTINGS).exists()
}

fn records_below(folder: &Path) -> io::Result<Vec<Source>> {
    let mut sources = Vec::new();
    let mut match_folder: Option<PathBuf> = None;
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            // A link back to a folder that is being read leads to nothing new.
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
                // If it is named as a record, reading it will say that it leads nowhere.
                Some(broken_link) => broken_link.into(),
                None => return Err(error.into()),
            },
        };
        if path.join(MATCH_SETTINGS).exists() {
            sources.push(Source::File(path.join(MATCH_GAMES)));
            if match_folder.as_ref().is_none_or(|outer| !path.starts_with(outer)) {
                match_folder = Some(path);
            }
        } else if path.is_dir() || !is_record(&path) || is_a_matchs_own(&path) {
            // There is nothing to read here.
        } else if match_folder.as_ref().is_some_and(|folder| path.starts_with(folder)) {
            sources.push(Source::BesideAMatch(path));
        } else {
            sources.push(Source::File(path));
        }
    }
    Ok(sources)
}

impl Source {
    /// A file, or the records in a folder and in the folders below it, by name. Of a match's folder
    /// only its games are read, and what is hidden is passed over.
    pub fn all_at(path: &Path) -> io::Result<Vec<Self>> {
        if !path.is_dir() {
            return Ok(vec![Self::File(path.into())]);
        }
        let sources = records_below(path)?;
        if sources.is_empty() {
            let endings: Vec<_> =
                Format::ALL.iter().flat_map(|format| format.extensions()).copied().collect();
            let cause = format!("it has no file that ends in .{}", endings.join(", ."));
            return Err(io::Error::new(io::ErrorKind::NotFound, cause));
        }
        Ok(sources)
    }

    /// Its games, one at a time.
    pub fn games(self) -> impl Iterator<Item = Found> {
        self.read(Reader::new)
    }

    /// The same, [where positions are what matter](Reader::of_positions).
    pub fn positions(self) -> impl Iterator<Item = Found> {
        self.read(Reader::of_positions)
    }

    fn read(self, reader: fn(Box<dyn Read>) -> Reader<'static>) -> impl Iterator<Item = Found> {
        let name = self.to_string();
        let (mut reader, refusal) = match self.open() {
            Ok(Some(input)) => (Some(reader(input)), None),
            Ok(None) => {
                let note = format!(
                    "{name} is passed over, as it is in a match's folder. Name it to read it"
                );
                (None, Some(Found::Note(note)))
            }
            Err(cause) => {
                let place = Place { source: name.clone(), line: 0 };
                (None, Some(Found::Bad(place, format!("cannot read {name}: {cause}"))))
            }
        };
        let step = move || {
            let open = reader.as_mut()?;
            let (entry, notes, format) = (open.next(), open.take_notes(), open.format());
            if entry.is_none() {
                reader = None;
            }
            let place = |line| Place { source: name.clone(), line };
            let cause = |error: ReadError| match error.line {
                0 => format!("{name}: {}", error.cause),
                _ => error.cause.text,
            };
            let note = |note: ReadError| Found::Note(place(note.line).describe(&cause(note)));
            let game = entry.map(|entry| match entry.record {
                Ok(record) => Found::Game(place(entry.line), Box::new(record), format),
                Err(error) => Found::Bad(place(error.line), cause(error)),
            });
            Some(notes.into_iter().map(note).chain(game).collect::<Vec<_>>())
        };
        refusal.into_iter().chain(std::iter::from_fn(step).flatten())
    }

    /// There is no stream for a source that is passed over.
    fn open(self) -> io::Result<Option<Box<dyn Read>>> {
        Ok(Some(match self {
            Self::BesideAMatch(_) => return Ok(None),
            Self::File(path) => Box::new(File::open(path)?),
            Self::Stdin => Box::new(io::stdin()),
            Self::Bytes(bytes) => Box::new(io::Cursor::new(bytes)),
        }))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) | Self::BesideAMatch(path) => path.display().fmt(f),
            Self::Stdin => f.write_str("standard input"),
            Self::Bytes(_) => f.write_str("the text given"),
        }
    }
}
