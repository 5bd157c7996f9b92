//! Writing games. A KIF file holds only one game, in Shift_JIS if its name ends in `.kif`.

use std::path::{Path, PathBuf};

use taishi_record::kif::{self, Charset};
use taishi_record::{Format, Reader, Record, extension, text};

use crate::error::{Error, Result};
use crate::file::would_change;
use crate::sink::Part;
use crate::{Inputs, Shortfall, Sink, check_replaceable};

/// A [`Sink`] for games in one format. Several games in KIF go to files of their own, which are numbered:
/// `games-1.kif`, `games-2.kif` and so on, in place of `games.kif`.
pub struct RecordSink<'a> {
    sink: Sink,
    format: Format,
    inputs: &'a Inputs,
    /// The file to write, unless the output is a stream.
    path: Option<&'a Path>,
    /// Whether that file is an input too.
    is_in_place: bool,
    /// If the games are written as KIF, and so each needs its own file, the length in bytes of each
    /// game so far.
    kif_lengths: Vec<u64>,
    notes: Vec<String>,
}

/// The format that a file's contents are in, whatever its name says.
fn format_of(path: &Path) -> Option<Format> {
    let mut reader = Reader::new(std::fs::File::open(path).ok()?);
    // The format is known only once a game has been read.
    reader.next()?;
    reader.format()
}

/// The name for one game of several: `games-2.kif` for the second game of `games.kif`.
fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    let extension = path.extension().map_or("kifu".into(), |extension| extension.to_string_lossy());
    name.push(format!("-{number}.{extension}"));
    path.with_file_name(name)
}

impl<'a> RecordSink<'a> {
    /// Opens an output as [`Sink::new`] does. But an input may be rewritten in place if nothing can
    /// be lost. That is the case when the command `keeps_every_game`, and the file is already in
    /// this lossless format.
    pub fn new(
        path: Option<&'a Path>,
        format: Format,
        inputs: &'a Inputs,
        keeps_every_game: bool,
    ) -> Result<Self> {
        let is_in_place = path.is_some_and(|path| {
            inputs.find(path).is_some()
                && keeps_every_game
                && format.is_lossless()
                && format_of(path) == Some(format)
        });
        let sink = if is_in_place {
            match Sink::new(path, &Inputs::default())? {
                file @ Sink::File { .. } => file,
                // If the stream led back to an input, the command would read its own output for
                // ever. So a stream is checked against the inputs after all.
                Sink::Stdout | Sink::Stream(_) => Sink::new(None, inputs)?,
            }
        } else {
            Sink::new(path, inputs)?
        };
        let path = if matches!(sink, Sink::File { .. }) { path } else { None };
        Ok(Self {
            sink,
            format,
            inputs,
            path,
            is_in_place,
            kif_lengths: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// The file to write, unless the output is a stream.
    pub const fn path(&self) -> Option<&Path> {
        self.path
    }

    /// Whether the output is one of the inputs too.
    pub const fn is_in_place(&self) -> bool {
        self.is_in_place
    }

    /// The warnings for the user that have arisen since the last call.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// Adds a game. Several games in KIF go to numbered files, none of which may replace another
    /// file.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let text = self.format.write(record).map_err(|cause| Error::Contents(cause.to_string()))?;
        let path = match self.path {
            Some(path) if self.format == Format::KIF => path,
            _ => return self.sink.write(text),
        };
        let shift_jis = if extension(path) == "kif" { self.in_shift_jis(record) } else { None };
        let bytes = shift_jis.unwrap_or(text.into_bytes());
        self.kif_lengths.push(bytes.len() as u64);
        self.check_numbered_files(path, &bytes)?;
        self.sink.write(bytes)
    }

    /// Checks that the latest game can have its numbered file, so that a long job fails early if not.
    fn check_numbered_files(&mut self, path: &Path, latest_game: &[u8]) -> Result<()> {
        let games = self.kif_lengths.len();
        if games == 1 {
            return Ok(());
        }
        // Only the second game shows that the first needs a number too.
        if games == 2 {
            let first = numbered(path, 1);
            check_replaceable(&first, self.inputs)?;
            self.notes.push(format!(
                "a KIF file holds one game, so they go to {} and so on",
                first.display()
            ));
        }
        let latest = numbered(path, games);
        check_replaceable(&latest, self.inputs)?;
        if would_change(&latest, latest_game) {
            return Err(Error::NumberedFileExists(latest));
        }
        Ok(())
    }

    /// Puts the file in place as [`Sink::finish`] does, or the numbered files if there are several.
    pub fn finish(self, shortfall: Option<Shortfall>) -> Result<()> {
        match self.path {
            Some(path) if self.kif_lengths.len() > 1 => {
                let parts: Vec<_> = (1..)
                    .zip(self.kif_lengths)
                    .map(|(number, length)| Part { path: numbered(path, number), length })
                    .collect();
                self.sink.finish_in_parts(&parts)
            }
            _ => self.sink.finish(shortfall),
        }
    }

    /// A game as Windows programs expect a `.kif` file. If Shift_JIS cannot hold it, the user gets a note.
    fn in_shift_jis(&mut self, record: &Record) -> Option<Vec<u8>> {
        let bytes =
            text::to_shift_jis(&kif::write(record, Charset::ShiftJis).replace('\n', "\r\n"));
        if bytes.is_none() {
            self.notes
                .push("Shift_JIS cannot hold all of a game's text, so its file is in UTF-8".into());
        }
        bytes
    }
}
