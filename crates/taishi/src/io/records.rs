//! Writing games. A KIF file holds only one, in Shift_JIS if its name ends in `.kif`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use taishi_record::kif::{self, Charset};
use taishi_record::{Format, Reader, Record, text};

use super::inputs::Inputs;
use super::problems::Problems;
use super::sink::{Sink, replaceable};
use super::terminal::warn_user;
use taishi_record::source::extension;

pub(crate) struct RecordSink<'a> {
    sink: Sink,
    format: Format,
    inputs: &'a Inputs,
    /// The file to write, unless the output is a stream.
    path: Option<&'a Path>,
    /// Whether that file is an input too.
    is_in_place: bool,
    /// The length of each game, if each gets a file.
    lengths: Vec<u64>,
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

impl<'a> RecordSink<'a> {
    /// An input may be rewritten in its own format, if that format and the command keep everything.
    pub(crate) fn new(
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
        Ok(Self { sink, format, inputs, path, is_in_place, lengths: Vec::new() })
    }

    pub(crate) fn add(&mut self, record: &Record) -> Result<()> {
        let text = || self.format.write(record).context("that format is only read");
        let Some(path) = self.path.filter(|_| self.format == Format::KIF) else {
            return self.sink.write(text()?);
        };
        match self.lengths.len() + 1 {
            1 => {}
            2 => {
                warn_user!(
                    "note: a KIF file holds one game, so they go to {} and so on",
                    numbered(path, 1).display()
                );
                [1, 2].into_iter().try_for_each(|number| {
                    replaceable(&numbered(path, number), self.inputs).map(drop)
                })?;
            }
            number => drop(replaceable(&numbered(path, number), self.inputs)?),
        }
        let bytes = (extension(path) == "kif").then(|| in_shift_jis(record)).flatten();
        let bytes = bytes.map_or_else(|| text().map(String::into_bytes), Ok)?;
        self.lengths.push(bytes.len() as u64);
        self.sink.write(bytes)
    }

    pub(crate) fn finish(self, problems: &Problems) -> Result<()> {
        let Some(path) = self.path else { return Ok(()) };
        if self.format == Format::KIF && self.lengths.len() != 1 {
            let parts = self
                .lengths
                .iter()
                .zip(1..)
                .map(|(&length, number)| (numbered(path, number), length));
            ensure!(
                !(problems.has_failure() && path.exists()),
                "{} is left as it was, because some of the input failed",
                path.display()
            );
            return self.sink.finish_in_parts(&parts.collect::<Vec<_>>(), problems);
        }
        ensure!(
            !(self.is_in_place && problems.has_note()),
            "{} is left as it was, because it would lose what was passed over. Write to another file",
            path.display()
        );
        self.sink.finish(problems)
    }
}

fn in_shift_jis(record: &Record) -> Option<Vec<u8>> {
    let bytes = text::to_shift_jis(&kif::write(record, Charset::ShiftJis).replace('\n', "\r\n"));
    if bytes.is_none() {
        warn_user!("note: Shift_JIS cannot hold all of a game's text, so its file is in UTF-8");
    }
    bytes
}
