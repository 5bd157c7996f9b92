//! Writing games. A KIF file holds only one, in Shift_JIS if its name ends in `.kif`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use taishi_record::kif::{self, Charset};
use taishi_record::{Format, Reader, Record, extension, text};

use crate::file::would_change;
use crate::{Inputs, Shortfall, Sink, replaceable};

/// Where games go.
pub struct RecordSink<'a> {
    sink: Sink,
    format: Format,
    inputs: &'a Inputs,
    /// The file to write, unless the output is a stream.
    path: Option<&'a Path>,
    /// Whether that file is an input too.
    is_in_place: bool,
    /// The length of each game, if each gets a file.
    lengths: Vec<u64>,
    notes: Vec<String>,
}

fn format_of(path: &Path) -> Option<Format> {
    let mut reader = Reader::new(std::fs::File::open(path).ok()?);
    reader.next().and(reader.format())
}

fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    let extension = path.extension().map_or("kifu".into(), |extension| extension.to_string_lossy());
    name.push(format!("-{number}.{extension}"));
    path.with_file_name(name)
}

fn unasked_for(path: &Path) -> anyhow::Error {
    anyhow!(
        "a KIF file holds one game, so one would go to {}, which exists already. Choose another name",
        path.display()
    )
}

impl<'a> RecordSink<'a> {
    /// An input may be rewritten in its own format, if that format and the command keep everything.
    pub fn new(
        path: Option<&'a Path>,
        format: Format,
        inputs: &'a Inputs,
        keeps_every_game: bool,
    ) -> Result<Self> {
        let keeps_all =
            |path| keeps_every_game && format.is_lossless() && format_of(path) == Some(format);
        let is_in_place = path.is_some_and(|path| inputs.find(path).is_some() && keeps_all(path));
        let sink = if is_in_place {
            Sink::new(path, &Inputs::default())
        } else {
            Sink::new(path, inputs)
        }?;
        let path = path.filter(|_| matches!(sink, Sink::File { .. }));
        // A stream that leads back to an input would never end.
        let sink = if is_in_place && path.is_none() { Sink::new(None, inputs)? } else { sink };
        Ok(Self { sink, format, inputs, path, is_in_place, lengths: Vec::new(), notes: Vec::new() })
    }

    /// The file to write, unless the output is a stream.
    pub const fn path(&self) -> Option<&Path> {
        self.path
    }

    /// Whether the output is one of the inputs too.
    pub const fn is_in_place(&self) -> bool {
        self.is_in_place
    }

    /// What the user should hear of, since the last call.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// Adds a game. Several in KIF go to numbered files, none of which may replace another file.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let format = self.format;
        let text = format.write(record)?;
        let Some(path) = self.path.filter(|_| format == Format::KIF) else {
            return self.sink.write(text);
        };
        let bytes = (extension(path) == "kif").then(|| self.in_shift_jis(record)).flatten();
        let bytes = bytes.unwrap_or(text.into_bytes());
        self.lengths.push(bytes.len() as u64);
        if self.lengths.len() == 2 {
            let first = numbered(path, 1);
            replaceable(&first, self.inputs)?;
            self.notes.push(format!(
                "a KIF file holds one game, so they go to {} and so on",
                first.display()
            ));
        }
        if self.lengths.len() > 1 {
            let own = numbered(path, self.lengths.len());
            replaceable(&own, self.inputs)?;
            if would_change(&own, &bytes[..]) {
                return Err(unasked_for(&own));
            }
        }
        self.sink.write(bytes)
    }

    /// Puts the files in place.
    pub fn finish(self, shortfall: Option<Shortfall>) -> Result<()> {
        let Some(path) = self.path.filter(|_| self.lengths.len() > 1) else {
            return self.sink.finish(shortfall);
        };
        let parts = (1..).map(|number| numbered(path, number)).zip(self.lengths);
        self.sink.finish_in_parts(&parts.collect::<Vec<_>>(), unasked_for)
    }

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
