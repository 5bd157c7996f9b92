//! Where games come from: a file, a folder, standard input, or a position given as a text.

use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::{Format, ReadError, Reader, Record, Unreadable, library, selfplay};

/// The file that holds a match's settings. A folder that has it is a match's folder.
pub const MATCH_SETTINGS: &str = "match.json";
/// The file of a match's folder that holds its games, one on each line.
pub const MATCH_GAMES: &str = "games.jsonl";
/// The file of a match's folder that holds the same games as PGN, for other programs.
pub const MATCH_PGN: &str = "games.pgn";

/// Something to read games from. It displays as the name that messages give it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A file in any format. It is not opened until it is read.
    File(PathBuf),
    /// The program's standard input.
    Stdin,
    /// A text in memory, such as a position that is given in place of a file's name.
    Bytes(Vec<u8>),
    /// A record in a match's folder that is not the match's own. It is often a copy of some of the
    /// match's games, so it is not read, and a note tells the user so.
    BesideAMatch(PathBuf),
}

/// Where a game or an error was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The name of the [`Source`].
    pub source: String,
    /// The line's number, counted from 1, or 0 for the source as a whole.
    pub line: usize,
}

impl Place {
    /// Puts the place before a cause, as in `game.kif, line 31: …`. A cause that is about the whole
    /// source names the source already, and so is left as it is.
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
    /// A game, and the format that it was written in. A game of self-play has no format.
    Game(Place, Box<Record>, Option<Format>),
    /// A game or a source that cannot be read, why it cannot, and what is known of it.
    Bad(Place, String, Unreadable),
    /// A warning about something that was skipped, such as a title. The text includes the place.
    Note(String),
}

impl Found {
    /// Whether this has a number among the input's games. A game that cannot be read has one, so that
    /// mending it does not renumber the others.
    pub const fn counts_as_game(&self) -> bool {
        match self {
            Self::Game(..) => true,
            Self::Bad(place, ..) => place.line > 0,
            Self::Note(_) => false,
        }
    }
}

/// A file's extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The first bytes of a file, which are enough to tell its format. A file that cannot be read has none.
fn start_of(path: &Path) -> Vec<u8> {
    const LENGTH: u64 = 256;
    let mut start = Vec::new();
    // Opening a named pipe would wait for a writer.
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(LENGTH).read_to_end(&mut start));
    }
    start
}

/// Whether a file starts as one of self-play games does.
pub fn is_self_play(path: &Path) -> bool {
    start_of(path).starts_with(selfplay::MAGIC)
}

/// Whether a file in a folder should be read. Many other files end in `.bin` as self-play does, or
/// in `.json` as a library does, so for those extensions the contents decide.
fn is_record(file: &Path) -> bool {
    match extension(file).as_str() {
        "bin" => is_self_play(file),
        "json" => library::recognises(&String::from_utf8_lossy(&start_of(file))),
        extension => Format::named(extension).is_some(),
    }
}

/// Whether a name below the folder starts with a dot. The folder that the user named may do so.
fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// Whether a file is one of the two in which a match keeps its games.
fn is_written_by_a_match(file: &Path) -> bool {
    [MATCH_GAMES, MATCH_PGN].iter().any(|name| file.ends_with(name))
        && file.with_file_name(MATCH_SETTINGS).exists()
}

/// The path that a step of a walk through folders has come to, or `None` if there is nothing new there.
fn path_of(step: Result<DirEntry, walkdir::Error>) -> io::Result<Option<PathBuf>> {
    let error = match step {
        Ok(entry) => return Ok(Some(entry.into_path())),
        Err(error) => error,
    };
    // A link back to a folder that is being read leads to nothing new.
    if error.loop_ancestor().is_some() {
        return Ok(None);
    }
    match error.path() {
        // A broken link is kept. If it is named as a record, reading it will say that it leads nowhere.
        Some(path) if path.is_symlink() && !path.exists() => Ok(Some(path.into())),
        _ => Err(error.into()),
    }
}

fn records_below(folder: &Path) -> io::Result<Vec<Source>> {
    let mut sources = Vec::new();
    // The latest match's folder that does not lie in another. The walk comes to a folder before its files.
    let mut match_folder: Option<PathBuf> = None;
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for step in walk.into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let Some(path) = path_of(step)? else { continue };
        let is_in_a_match = match_folder.as_ref().is_some_and(|folder| path.starts_with(folder));
        if path.join(MATCH_SETTINGS).exists() {
            sources.push(Source::File(path.join(MATCH_GAMES)));
            if !is_in_a_match {
                match_folder = Some(path);
            }
        } else if !path.is_dir() && is_record(&path) && !is_written_by_a_match(&path) {
            sources.push(if is_in_a_match {
                Source::BesideAMatch(path)
            } else {
                Source::File(path)
            });
        }
    }
    Ok(sources)
}

impl Source {
    /// A file, or the records in a folder and in the folders below it, by name. Of a match's folder
    /// only its games are read, and hidden files and folders are skipped.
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

    /// Reads the source's games one at a time, with its errors and notes between them.
    pub fn games(self) -> impl Iterator<Item = Found> {
        self.read(Reader::new)
    }

    /// Like [`games`](Self::games), but for [a list of positions](Reader::of_positions).
    pub fn positions(self) -> impl Iterator<Item = Found> {
        self.read(Reader::of_positions)
    }

    fn read(self, new_reader: fn(Box<dyn Read>) -> Reader<'static>) -> Findings {
        let name = self.to_string();
        let input: Box<dyn Read> = match self {
            Self::File(path) => match File::open(path) {
                Ok(file) => Box::new(file),
                Err(cause) => {
                    let cause = format!("cannot read {name}: {cause}");
                    let place = Place { source: name.clone(), line: 0 };
                    return Findings::only(name, Found::Bad(place, cause, Unreadable::Other));
                }
            },
            Self::Stdin => Box::new(io::stdin()),
            Self::Bytes(bytes) => Box::new(io::Cursor::new(bytes)),
            Self::BesideAMatch(_) => {
                let note =
                    format!("{name} is skipped, as it is in a match's folder. Name it to read it");
                return Findings::only(name, Found::Note(note));
            }
        };
        Findings { name, reader: Some(new_reader(input)), waiting: VecDeque::new() }
    }
}

/// The games, errors and notes of one source, each with its place.
struct Findings {
    /// The source's name.
    name: String,
    /// The source's reader. It is dropped at the end of the source, which closes the file.
    reader: Option<Reader<'static>>,
    /// What has been read but not yet given out. A game may bring notes, which go before it.
    waiting: VecDeque<Found>,
}

impl Findings {
    /// The findings of a source that is not read. They consist only of `found`, which says why.
    fn only(name: String, found: Found) -> Self {
        Self { name, reader: None, waiting: VecDeque::from([found]) }
    }

    fn place(&self, line: usize) -> Place {
        Place { source: self.name.clone(), line }
    }

    /// An error's text. An error about the whole source includes the source's name, as
    /// [`Place::describe`] expects.
    fn cause(&self, error: &ReadError) -> String {
        match error.line {
            0 => format!("{}: {}", self.name, error.cause),
            _ => error.cause.text.clone(),
        }
    }

    fn read_next_game(&mut self) {
        let Some(reader) = &mut self.reader else { return };
        let entry = reader.next();
        let format = reader.format();
        for note in reader.take_notes() {
            let text = self.place(note.line).describe(&self.cause(&note));
            self.waiting.push_back(Found::Note(text));
        }
        let Some(entry) = entry else {
            self.reader = None;
            return;
        };
        self.waiting.push_back(match entry.record {
            Ok(record) => Found::Game(self.place(entry.line), Box::new(record), format),
            Err(error) => Found::Bad(self.place(error.line), self.cause(&error), error.entry),
        });
    }
}

impl Iterator for Findings {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        if self.waiting.is_empty() {
            self.read_next_game();
        }
        self.waiting.pop_front()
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
